import { explainMetaError } from "@/lib/whatsapp/error-codes";
import type { Trouble } from "@/lib/whatsapp/standing";
import { moment, type FromMeta, type Notice } from "./notices";

type Words = [title: (name: string) => string, cost: string, remedy: string];

const APPEAL = "Read Meta's reason in Business Support Home, and ask for a review there.";

const WORDS: Record<Trouble, Words> = {
  ban_scheduled: [
    (name) => `Meta is about to disable the account ${name}`,
    "From then on its numbers can neither send nor receive.",
    APPEAL,
  ],
  banned: [
    (name) => `Meta has disabled the account ${name}`,
    "Its numbers can neither send nor receive.",
    APPEAL,
  ],
  restricted: [
    (name) => `Meta has restricted the account ${name}`,
    "Until that is lifted, Meta refuses what the restriction covers, such as starting conversations.",
    APPEAL,
  ],
  violation: [
    (name) => `Meta reports a violation by the account ${name}`,
    "More violations lead to restrictions, and then to a ban.",
    `Stop what breaks the policy. ${APPEAL}`,
  ],
  flagged: [
    (name) => `Meta has flagged the number ${name}`,
    "Its quality is rated low, because people block or report its messages. Meta may lower how many people it can write to.",
    "Pause the campaigns that people did not ask for, and watch the rating in WhatsApp Manager.",
  ],
  limited: [
    (name) => `Meta has lowered the limit of the number ${name}`,
    "It can start conversations with fewer people a day, and messages beyond that fail.",
    "Keep campaigns within the new limit, and write only to people who expect it, so that Meta raises it again.",
  ],
  rejected: [
    (name) => `Meta has rejected the template ${name}`,
    "It cannot be sent.",
    "Edit it or appeal, in WhatsApp Manager.",
  ],
  paused: [
    (name) => `Meta has paused the template ${name}`,
    "Messages that use it fail until the pause ends, and one that is paused again and again is disabled.",
    "Stop the campaigns that use it, and improve it or its audience.",
  ],
  disabled: [
    (name) => `Meta has disabled the template ${name}`,
    "Every message that uses it fails.",
    "Make a new template with different content in WhatsApp Manager, and send that one.",
  ],
};

function sendsNotice(finding: Extract<FromMeta, { kind: "sends_failing" }>): Notice {
  const { number, failed, total, code, subjectId } = finding;
  const known = code === 0 ? undefined : explainMetaError(code);
  const commonest = code === 0 ? "Meta gave no reason" : `The commonest error is ${code}`;
  const query = new URLSearchParams({ type: "message.status", phone_number_id: subjectId });
  return {
    title: `Messages from ${number} are failing`,
    summary: `${failed} of its last ${total.toLocaleString("en-US")} messages failed, and reached nobody. ${commonest}${known ? `: ${known.title}` : ""}.`,
    remedy: known?.advice ?? "Open a failed status, and look its error up in Meta's list of error codes.",
    facts: [["Phone number id", subjectId]],
    action: { label: "See the statuses", path: `/events?${query}` },
  };
}

export function metaNotice(finding: FromMeta): Notice {
  if (finding.kind === "sends_failing") return sendsNotice(finding);
  if (finding.kind === "token_expired") {
    const { sourceName } = finding;
    return {
      title: `Meta refuses the access token of ${sourceName ?? "this client"}`,
      summary:
        "Sending, templates, media and the check of routes all fail. Events still arrive and are delivered.",
      remedy: `Make a new token, best for a system user so that it does not expire, and save it on the ${sourceName ? "source" : "client, in its parent's workspace"}.`,
      facts: [[sourceName ? "Source" : "Client", finding.subjectId]],
      action: sourceName
        ? { label: "Open sources", path: "/sources" }
        : { label: "Open connections", path: "/connections" },
    };
  }
  const [title, summary, remedy] = WORDS[finding.aspect as Trouble];
  const facts: Notice["facts"] = [];
  if (finding.detail) facts.push(["Meta says", finding.detail]);
  if (finding.until) facts.push(["Until", moment(finding.until)]);
  const action = { label: "See what Meta sent", path: `/events?event=${finding.eventId}` };
  return { title: title(finding.name), summary, remedy, facts, action };
}
