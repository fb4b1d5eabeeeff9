import { DAY } from "@/lib/base/clock";
import { idAt, objectAt, objectsAt } from "@/lib/log/messages/loose";
import type { Part } from "@/lib/log/messages/parts";
import { countryOf } from "@/lib/whatsapp/country";
import { campaignOf, OTHER_CAMPAIGNS } from "./campaigns";

/** How far a message has come. Each step implies those before it. */
export const PROGRESS = { accepted: 0, sent: 1, delivered: 2, read: 3 } as const;

/** As against null, which says that another program sent the message, so that its template is not known. */
export const NO_TEMPLATE = "";

/** All that the figures keep of an outbound message. None of it names a person. Null is what no event has said yet. */
export interface Outcome {
  /** When it was sent, by Meta's time, in UTC days since 1970. */
  day: number;
  progress: number;
  hasFailed: boolean;
  /** Meta charges for it if it is delivered. */
  isBillable: boolean;
  phoneNumberId: string | null;
  template: string | null;
  category: string | null;
  country: string | null;
  errorCode: string | null;
  campaign: string | null;
}

const PROGRESS_OF_STATUS = new Map<unknown, number>([...Object.entries(PROGRESS), ["played", PROGRESS.read]]);

/** What this part alone says. Undefined unless it is a status, or a message that the business has just sent. */
export function outcomeOf(part: Part): Outcome | undefined {
  const { kind, origin, isHistory, item } = part;
  const isStatus = kind === "status";
  if (part.wamid === null || isHistory || origin === "contact" || !(isStatus || kind === "content"))
    return undefined;
  const status = isStatus ? item.status : "accepted";
  const pricing = isStatus ? objectAt(item, "pricing") : null;
  return {
    day: Math.floor(part.at / DAY),
    progress: PROGRESS_OF_STATUS.get(status) ?? PROGRESS.accepted,
    hasFailed: status === "failed",
    isBillable: (pricing?.billable ?? pricing?.type === "regular") === true,
    phoneNumberId: part.phoneNumberId,
    template: isStatus ? null : (idAt(item, "template", "name") ?? NO_TEMPLATE),
    category: idAt(pricing, "category")?.toLowerCase() ?? null,
    // A group's members can be anywhere.
    country: part.groupId === null ? countryOf(part.party) : null,
    errorCode: status === "failed" ? idAt(objectsAt(item, "errors")[0], "code") : null,
    campaign: campaignOf(part),
  };
}

/** Events seldom disagree. Where they do, the choice must not depend on which came first. */
function either(one: string | null, other: string | null): string | null {
  return one === null || (other !== null && other < one) ? other : one;
}

/** What two outcomes of one message say together. Neither their order nor a repeat changes the result. */
export function joinOutcomes(one: Outcome | undefined, other: Outcome): Outcome {
  if (!one) return other;
  const isPastLimit = one.campaign === OTHER_CAMPAIGNS || other.campaign === OTHER_CAMPAIGNS;
  return {
    day: Math.min(one.day, other.day),
    progress: Math.max(one.progress, other.progress),
    hasFailed: one.hasFailed || other.hasFailed,
    isBillable: one.isBillable || other.isBillable,
    phoneNumberId: either(one.phoneNumberId, other.phoneNumberId),
    template: either(one.template, other.template),
    category: either(one.category, other.category),
    country: either(one.country, other.country),
    errorCode: either(one.errorCode, other.errorCode),
    campaign: isPastLimit ? OTHER_CAMPAIGNS : either(one.campaign, other.campaign),
  };
}

export type Stage = "sent" | "delivered" | "read" | "failed";

/** The stages that a message reaches in going from one outcome to the next. */
export function stagesGained(before: Outcome | undefined, after: Outcome): Stage[] {
  const gained: Stage[] = (["sent", "delivered", "read"] as const).filter(
    (stage) => (before?.progress ?? PROGRESS.accepted) < PROGRESS[stage] && after.progress >= PROGRESS[stage],
  );
  if (after.hasFailed && !before?.hasFailed) gained.push("failed");
  return gained;
}
