import type { Finding } from "@/lib/base/alerting/raise-alert";
import { INBOX } from "@/lib/inbox/lock-inbox";
import type { LastFailure } from "@/lib/monitoring/stats/read-totals";

/** An alert in words. */
export interface Notice {
  title: string;
  summary: string;
  remedy?: string;
  facts: [label: string, value: string][];
  /** `path` leads into the console. */
  action: { label: string; path: string };
}

export interface EndpointFacts {
  name: string;
  /** The URL without its path and query, which can hold a token. Null once the endpoint is deleted. */
  origin: string | null;
  waiting: number;
  unresolved: number;
  lastFailure: LastFailure | null;
}

type AboutEndpoint = Extract<
  Finding,
  { kind: `deliveries_${string}` | `circuit_${string}` | "backlog_old" | "endpoint_unverified" }
>;

export type FromMeta = Extract<Finding, { kind: (typeof META_KINDS)[number] }>;

const META_KINDS = [
  "account_restricted",
  "number_quality",
  "template_problem",
  "token_expired",
  "sends_failing",
] as const;

export function isFromMeta(finding: Finding): finding is FromMeta {
  return META_KINDS.some((kind) => kind === finding.kind);
}

export function isAboutEndpoint(finding: Finding): finding is AboutEndpoint {
  return /^(deliveries|circuit|backlog|endpoint)_/.test(finding.kind);
}

function deliveries(count: number): string {
  return `${count.toLocaleString("en-US")} ${count === 1 ? "delivery" : "deliveries"}`;
}

export function moment(time: string): string {
  return `${time.slice(0, 10)} ${time.slice(11, 16)} UTC`;
}

function gigabytes(bytes: number): string {
  return `${(bytes / 1e9).toFixed(1)} GB`;
}

function failureFacts({ lastFailure }: EndpointFacts): Notice["facts"] {
  if (!lastFailure) return [];
  const { http_status, error, explanation, fix } = lastFailure;
  const facts: Notice["facts"] = [["Last error", error ? `${error}. ${explanation}` : `HTTP ${http_status}`]];
  return fix ? [...facts, ["Likely fix", fix]] : facts;
}

export function endpointNotice(finding: AboutEndpoint, count: number, endpoint: EndpointFacts): Notice {
  const { name, origin, waiting, unresolved } = endpoint;
  const id = finding.subjectId;
  const identity: Notice["facts"] = [
    ["Endpoint", id],
    ["Address", origin ?? "deleted"],
  ];
  const openEndpoint = { label: "Open the endpoint", path: `/endpoints/${id}` };
  switch (finding.kind) {
    case "deliveries_dead":
      // A digest comes up to a window late, and may find the trouble over.
      if (unresolved === 0) {
        return {
          title: `${deliveries(count)} to ${name} died, and nothing is left to replay`,
          summary: "They have since been replayed or dismissed, or their events or endpoint are gone.",
          facts: identity,
          action: { label: "See the deliveries", path: `/deliveries?endpoint_id=${id}&status=dead` },
        };
      }
      count = Math.min(count, unresolved);
      return {
        title: `${deliveries(count)} to ${name} ${count === 1 ? "is" : "are"} dead`,
        summary: `Postern has given up on ${deliveries(count)}, since the receiver kept failing until the retries ran out.`,
        remedy: "The events are still stored. Mend the receiver, then replay them.",
        facts: [...identity, ...failureFacts(endpoint), ["To replay in all", deliveries(unresolved)]],
        action: { label: "Review and replay", path: `/deliveries?endpoint_id=${id}&status=dead&replay=1` },
      };
    case "deliveries_expired":
      return {
        title: `${deliveries(count)} to ${name} expired unsent`,
        summary: `Postern cancelled ${deliveries(count)} whose events passed the retention window first. Those events cannot be replayed.`,
        remedy: "Resume or mend the endpoint before more expire, or keep events for longer.",
        facts: [...identity, ["Still waiting", deliveries(waiting)]],
        action: { label: "See the deliveries", path: `/deliveries?endpoint_id=${id}&status=cancelled` },
      };
    case "circuit_open":
      return {
        title: `${name} is failing, and its circuit is open`,
        summary: `Every attempt has failed since ${moment(finding.openedAt)}. New deliveries wait, and Postern keeps probing.`,
        remedy: "Mend the receiver. Its first success releases everything that waits.",
        facts: [...identity, ...failureFacts(endpoint), ["Waiting", deliveries(waiting)]],
        action: openEndpoint,
      };
    case "backlog_old":
      return {
        title: `Deliveries to ${name} have waited for over ${finding.allowedMinutes} min`,
        summary:
          "The receiver is failing, or takes events more slowly than they come, so it hears of them late. Those that run out of retries will die.",
        remedy:
          "Mend the receiver, or raise the endpoint's limits on requests at once and requests a second.",
        facts: [...identity, ...failureFacts(endpoint), ["Waiting", deliveries(waiting)]],
        action: openEndpoint,
      };
    case "endpoint_unverified":
      return {
        title: `${name} is not verified, and its deliveries wait`,
        summary:
          "Its URL has changed and has not answered a ping since, so nothing is sent to it. What waits is kept until its events expire.",
        remedy: "Make the receiver answer the ping, then verify the endpoint.",
        facts: [...identity, ["Waiting", deliveries(waiting)]],
        action: openEndpoint,
      };
    case "circuit_closed":
      return {
        title: `${name} has recovered`,
        summary: "Its circuit is closed, and deliveries are sent again.",
        remedy: unresolved > 0 ? `Replay what died meanwhile: ${deliveries(unresolved)}.` : undefined,
        facts: [...identity, ["Still waiting", deliveries(waiting)]],
        action: openEndpoint,
      };
  }
}

export function otherNotice(finding: Exclude<Finding, AboutEndpoint | FromMeta>, count: number): Notice {
  const openSources = { label: "Open sources", path: "/sources" };
  switch (finding.kind) {
    case "signatures_failing":
      return {
        title: `Signatures are failing on ${finding.sourceName}`,
        summary: `The last ${finding.failures.toLocaleString("en-US")} POSTs had a missing or wrong signature, and none of them was stored.`,
        remedy:
          "Set the source's app secret to the Meta app's. Meta retries for seven days, and after that the events are lost.",
        facts: [["Source", finding.subjectId]],
        action: openSources,
      };
    case "source_silent":
      return {
        title: `${finding.sourceName} has gone silent`,
        summary: `No signed POST has come since ${moment(finding.since)}, which is over the ${finding.allowedMinutes} min allowed.`,
        remedy:
          "Check the callback URL and the subscribed fields in Meta's dashboard, and that Postern can be reached from the internet.",
        facts: [["Source", finding.subjectId]],
        action: openSources,
      };
    case "events_left_out": {
      const { subjectId: follower } = finding;
      const isInbox = follower === INBOX;
      return {
        title: `${count.toLocaleString("en-US")} ${count === 1 ? "event was" : "events were"} left out of the ${follower}`,
        summary: `The ${follower} failed on them and went on without them. They are stored, and are delivered as usual.`,
        remedy: isInbox
          ? "Report the error that is shown with them. Once a version mends it, apply them again."
          : 'Report it. The worker\'s log has their seq, under "An event was left out".',
        facts: [],
        action: isInbox
          ? { label: "See what was left out", path: "/inbox" }
          : { label: "See the events", path: "/events" },
      };
    }
    case "task_failing":
      return {
        title: `A task keeps failing: ${finding.title}`,
        summary:
          "Its work so far is kept, and Postern goes on trying. Until it succeeds, the rest is not done.",
        remedy: "Look for the task's id in the worker's log, and check the database's disk.",
        facts: [["Task", finding.subjectId]],
        action: { label: "Open the overview", path: "/" },
      };
    case "media_failing":
      return {
        title: "Files cannot be archived",
        summary: `${finding.problem} Postern goes on trying, but Meta drops each file 7 days after it was received.`,
        remedy: 'Run "postern doctor", and check that the source has an access token.',
        facts: [],
        action: { label: "Open the archive's settings", path: "/settings/retention" },
      };
    case "no_worker":
      return {
        title: "No worker is running",
        summary: "Events are still stored, but nothing is delivered.",
        remedy:
          'Start a worker with "postern start --role worker". It carries on with what waits, and no attempt has been used up.',
        facts: [["Last heartbeat", finding.since ? moment(finding.since) : "never"]],
        action: { label: "Open the overview", path: "/" },
      };
    case "queue_stalled":
      return {
        title: "Deliveries are due, and no worker takes them",
        summary: `Workers are running, but deliveries have been due since ${moment(finding.since)} and are not being sent. Events are still stored, and no attempt is used up.`,
        remedy:
          'Run "postern doctor". Check that Redis is up, if you use it, and that every process has the same REDIS_URL. Then restart the workers.',
        facts: [],
        action: { label: "See what waits", path: "/deliveries?status=pending,failed" },
      };
    case "disk_low":
      return {
        title:
          finding.fullInHours === null
            ? "The disk is almost full"
            : `The disk will be full in about ${finding.fullInHours} h`,
        summary: `The data folder's disk has ${gigabytes(finding.freeBytes)} free of ${gigabytes(finding.totalBytes)}. Once it is full, nothing more can be kept there. If the database is on it, Meta's POSTs are then refused.`,
        remedy: "Enlarge the disk, free some space, or keep events and media for a shorter time.",
        facts: [],
        action: { label: "Open retention", path: "/settings/retention" },
      };
    case "channel_failing":
      return {
        title: `Alerts are not reaching ${finding.name}`,
        summary: "Whoever relies on it hears of no trouble. Postern keeps trying what waits for a week.",
        remedy: "Mend it, then send it a test.",
        facts: [["Last error", finding.error]],
        action: { label: "Open alerts", path: "/alerts" },
      };
    case "automation":
      return {
        title: `The automation ${finding.name} has raised an alert`,
        summary: `It ran on ${count === 1 ? "an event" : `${count.toLocaleString("en-US")} events`} that a person should look at.`,
        remedy: "Its runs lead to the events.",
        facts: [["Automation", finding.subjectId]],
        action: { label: "See its runs", path: `/automations?automation_id=${finding.subjectId}` },
      };
    case "clock_leapt":
      return {
        title: "The clock has leapt ahead, so the purge waits",
        summary: `Postern last ran on ${moment(finding.from)}, and its clock now says ${moment(finding.to)}. If that is wrong, the purge would erase events too soon. It waits a day.`,
        remedy:
          "Correct the server's clock. If it is right, an owner can say so, or the purge goes on by itself.",
        facts: [],
        action: { label: "Open the overview", path: "/" },
      };
    case "clock_behind":
      return {
        title: "The newest event lies in the future",
        summary: `It was made at ${moment(finding.logTime)}. Time never goes backwards in the log, so new events take that as their created_at until the clock reaches it. They are delivered as usual.`,
        remedy: "Check the clock of every server. Meanwhile, choose events by seq rather than by time.",
        facts: [],
        action: { label: "Open the overview", path: "/" },
      };
    case "route_drifted":
      return {
        title: `The webhook route of ${finding.number} has changed at Meta`,
        summary: "Meta no longer sends this number's events where its mode needs them.",
        remedy: "Find out who changed the callback, then repair the connection's route.",
        facts: [
          ["Should go to", finding.expectedUrl],
          ["Goes to", finding.actualUrl ?? "nowhere"],
        ],
        action: { label: "Open the connection", path: `/connections?connection=${finding.subjectId}` },
      };
  }
}
