import type { Envelope } from "@/lib/log/events/schemas";
import { explainMetaError } from "@/lib/whatsapp/error-codes";

const MAX_LENGTH = 200;

/** Meta's shapes are open, so nothing is assumed about what lies along a path. */
function at(value: unknown, path: string): unknown {
  return path.split(".").reduce((inner, key) => (inner as Record<string, unknown> | null)?.[key], value);
}

function firstText(value: unknown, ...paths: string[]): string | undefined {
  return paths
    .map((path) => at(value, path))
    .find((found): found is string => typeof found === "string" && found !== "");
}

export interface MetaError {
  code: number;
  title: string;
  /** Meta's own words on this case. */
  details?: string;
  advice?: string;
}

export function metaErrorsOf({ data }: Pick<Envelope, "data">): MetaError[] {
  return ["status.errors", "message.errors", "errors", "error"]
    .flatMap((path) => at(data, path))
    .flatMap((error) => {
      const code = at(error, "code");
      if (typeof code !== "number") return [];
      const title = firstText(error, "title", "message") ?? "Meta gave no title";
      return { code, title, details: firstText(error, "error_data.details"), ...explainMetaError(code) };
    });
}

function summarizeMessage(message: unknown): string | undefined {
  const kind = firstText(message, "type");
  const content = kind && at(message, kind);
  const words = firstText(
    content,
    "body",
    "caption",
    "emoji",
    "text",
    "filename",
    "name",
    "button_reply.title",
    "list_reply.title",
  );
  return kind === "text" ? words : [kind, words].filter(Boolean).join(": ");
}

/** One line on what happened, for a list. */
export function summarizeEvent({ data }: Pick<Envelope, "data">): string {
  const parts = [
    summarizeMessage(at(data, "message") ?? at(data, "request")),
    firstText(
      data,
      "message_template_name",
      "display_phone_number",
      "contact.name",
      "conversation.contact.name",
      "date",
      "automation_name",
    ),
    firstText(
      data,
      "status.status",
      "event",
      "decision",
      "new_quality_score",
      "new_category",
      "alert_info.alert_type",
      "conversation.status",
      "connection.mode",
    ),
    metaErrorsOf({ data })[0]?.title,
  ];
  return parts.filter(Boolean).join(" · ").slice(0, MAX_LENGTH);
}
