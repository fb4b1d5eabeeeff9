import { z } from "zod";

// What Meta's news says of the standing of an account, a number or a template.

const TROUBLES = {
  account: ["ban_scheduled", "banned", "restricted", "violation"],
  number: ["flagged", "limited"],
  template: ["rejected", "paused", "disabled"],
} as const;

export type Trouble = (typeof TROUBLES)[keyof typeof TROUBLES][number];

export interface Standing {
  of: keyof typeof TROUBLES;
  id: string;
  name: string;
  begins?: Trouble;
  ends?: readonly Trouble[];
  /** Meta's word for the cause or the extent. */
  detail?: string;
  /** When the trouble ends by itself, in Unix seconds. */
  until?: number;
}

/** Short, on one line, and such as PostgreSQL can store. Whatever is no text reads as empty. */
const word = z
  .union([z.string(), z.number()])
  .transform((value) =>
    String(value)
      .replace(/\p{Cc}+/gu, " ")
      .trim()
      .slice(0, 200)
      .toWellFormed(),
  )
  .catch("");

/** Some payloads have a ban's state in a list. */
const banState = z.preprocess((value) => [value].flat().at(-1), word).catch("");

const accountSchema = z.object({
  event: word,
  ban_info: z.object({ waba_ban_state: banState, waba_ban_date: word }).optional().catch(undefined),
  violation_info: z.object({ violation_type: word }).optional().catch(undefined),
  restriction_info: z
    .array(z.object({ restriction_type: word, expiration: z.coerce.number().max(1e11).catch(0) }))
    .optional()
    .catch(undefined),
});

function accountStanding(value: object, wabaId: string | null): Standing | undefined {
  const {
    event,
    ban_info: ban,
    violation_info: violation,
    restriction_info: restrictions,
  } = accountSchema.parse(value);
  const id = word.parse(wabaId);
  const about = { of: "account", id, name: id } as const;
  if (event === "ACCOUNT_VIOLATION")
    return { ...about, begins: "violation", detail: violation?.violation_type };
  if (event === "DISABLED_UPDATE") {
    if (ban?.waba_ban_state === "REINSTATE") return { ...about, ends: TROUBLES.account };
    const begins = ban?.waba_ban_state === "SCHEDULE_FOR_DISABLE" ? "ban_scheduled" : "banned";
    return { ...about, begins, detail: ban?.waba_ban_date };
  }
  if (event !== "ACCOUNT_RESTRICTION") return undefined;
  if (restrictions?.length === 0) return { ...about, ends: ["restricted"] };
  const some = restrictions?.slice(0, 10);
  const ends = some?.map(({ expiration }) => expiration) ?? [0];
  const detail = some?.map(({ restriction_type }) => restriction_type).join(", ");
  return { ...about, begins: "restricted", detail, until: ends.includes(0) ? undefined : Math.max(...ends) };
}

const numberSchema = z.object({
  event: word,
  display_phone_number: word,
  old_limit: word,
  current_limit: word,
  max_daily_conversations_per_business: word,
});

/** `TIER_10K` is 10,000. What is no tier is NaN, which is neither more nor less than any. */
function sizeOfTier(tier: string): number {
  return Number(
    tier
      .replace(/^TIER_/, "")
      .replace(/K$/, "000")
      .replace("UNLIMITED", "Infinity") || NaN,
  );
}

function numberStanding(value: object): Standing | undefined {
  const { event, display_phone_number: name, ...limits } = numberSchema.parse(value);
  const limit = limits.max_daily_conversations_per_business || limits.current_limit;
  const about = { of: "number", id: name.replace(/\D/g, ""), name, detail: limit } as const;
  if (event === "FLAGGED") return { ...about, begins: "flagged" };
  if (event === "UNFLAGGED") return { ...about, ends: ["flagged"] };
  if (event === "DOWNGRADE" || sizeOfTier(limit) < sizeOfTier(limits.old_limit))
    return { ...about, begins: "limited" };
  return event.endsWith("UPGRADE") ? { ...about, ends: TROUBLES.number } : undefined;
}

const templateSchema = z.object({
  event: word,
  message_template_id: word,
  message_template_name: word,
  message_template_language: word,
  reason: word,
});

const TEMPLATE_IS_WELL_OR_GONE = ["APPROVED", "REINSTATED", "UNPAUSED", "PENDING_DELETION", "DELETED"];

function templateStanding(value: object): Standing | undefined {
  const { event, reason, message_template_id: id, ...template } = templateSchema.parse(value);
  const language = template.message_template_language && ` (${template.message_template_language})`;
  const name = (template.message_template_name || id) + language;
  const about = { of: "template", id: id || name, name } as const;
  if (TEMPLATE_IS_WELL_OR_GONE.includes(event)) return { ...about, ends: TROUBLES.template };
  const begins = TROUBLES.template.find((trouble) => trouble === event.toLowerCase());
  return begins && { ...about, begins, detail: reason === "NONE" ? undefined : reason };
}

/** By event type. Each takes the event's `data`, and gives nothing for news that changes no standing. */
export const STANDING_READERS = new Map<
  string,
  (value: object, wabaId: string | null) => Standing | undefined
>([
  ["account.updated", accountStanding],
  ["number.quality_updated", numberStanding],
  ["template.status_updated", templateStanding],
]);
