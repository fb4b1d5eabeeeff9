import { ApiError } from "@/components/api/api-error";
import { typedNumber } from "@/components/api/forms";
import type { Hours } from "@/lib/inbox/automations/opening-hours";
import type { Action, ActionType, Automation } from "@/lib/inbox/automations/schemas";
import { textAt, type Loose } from "@/lib/log/messages/loose";

/** What the form sets, as the API has it. */
export type Settings = Pick<
  Automation,
  "name" | "enabled" | "event_types" | "filter" | "hours" | "actions"
> & {
  cooldown_minutes: number | null;
};

/** The same, as it is typed. The names are the API's, so that each refusal finds its field. */
export interface AutomationValues {
  name: string;
  enabled: boolean;
  event_types: string[];
  filterKind: "none" | "keywords" | "json";
  keywords: string;
  filter: string;
  hours: Hours | null;
  actions: ActionType[];
  replyKind: "text" | "json";
  replyText: string;
  replyJson: string;
  cooldown_minutes: string;
}

const TEXT_PATH = "data.message.text.body";
const [BEFORE_WORDS, AFTER_WORDS] = [String.raw`^\s*(?:`, String.raw`)[\s.!?]*$`];

/** Matches a message that is one of these words and no more, in any letter case. */
export function keywordFilter(words: string[]): Loose {
  const escaped = words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return { [TEXT_PATH]: { $regex: BEFORE_WORDS + escaped.join("|") + AFTER_WORDS, $options: "i" } };
}

function wordsIn(typed: string): string[] {
  return typed.split(/[,\n]/).flatMap((word) => word.trim() || []);
}

/** Undefined for a filter that the keywords' field could not have made. */
export function keywordsOf(filter: Settings["filter"]): string | undefined {
  const choices = textAt(filter, TEXT_PATH, "$regex")?.slice(BEFORE_WORDS.length, -AFTER_WORDS.length);
  const typed = choices?.replace(/\\(.)|\|/g, (_, escaped?: string) => escaped ?? ", ");
  return typed && JSON.stringify(keywordFilter(wordsIn(typed))) === JSON.stringify(filter)
    ? typed
    : undefined;
}

export function textReply(body: string): Action {
  return { type: "reply", message: { type: "text", text: { body } } };
}

export function valuesOf({ filter, actions, cooldown_minutes, ...settings }: Settings): AutomationValues {
  const keywords = keywordsOf(filter);
  const reply = actions.find(({ type }) => type === "reply") ?? textReply("");
  const replyText = textAt(reply.message, "text", "body") ?? "";
  return {
    name: settings.name,
    enabled: settings.enabled,
    event_types: settings.event_types,
    filterKind: keywords ? "keywords" : filter ? "json" : "none",
    keywords: keywords ?? "",
    filter: filter ? JSON.stringify(filter, null, 2) : "",
    hours: settings.hours,
    actions: actions.map(({ type }) => type),
    replyKind: JSON.stringify(reply) === JSON.stringify(textReply(replyText)) ? "text" : "json",
    replyText,
    replyJson: JSON.stringify(reply.message, null, 2),
    cooldown_minutes: String(cooldown_minutes ?? ""),
  };
}

function refusal(path: string, message: string): ApiError {
  return new ApiError(422, "validation_failed", message, { fields: [{ path, message }] });
}

function readJson(typed: string, path: string, what: string): Loose {
  try {
    return JSON.parse(typed) as Loose;
  } catch {
    throw refusal(path, `${what} is not valid JSON. Names and text take double quotes.`);
  }
}

function filterOf({ filterKind, keywords, filter }: AutomationValues): Settings["filter"] {
  if (filterKind === "none") return null;
  if (filterKind === "json") return readJson(filter, "filter", "The filter");
  if (wordsIn(keywords).length === 0) throw refusal("filter", "Give at least one keyword.");
  return keywordFilter(wordsIn(keywords));
}

/** Throws a refusal like the API's for what cannot be sent at all. */
export function settingsOf(values: AutomationValues): Settings {
  const { name, enabled, event_types, hours, replyKind, replyText, replyJson } = values;
  const reply = (): Action =>
    replyKind === "text"
      ? textReply(replyText)
      : { type: "reply", message: readJson(replyJson, "actions", "The reply") };
  return {
    name,
    enabled,
    event_types,
    filter: filterOf(values),
    hours,
    actions: values.actions.map((type) => (type === "reply" ? reply() : { type })),
    cooldown_minutes: typedNumber(values.cooldown_minutes),
  };
}
