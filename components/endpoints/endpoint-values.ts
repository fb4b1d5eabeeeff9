import { typedNumber } from "@/components/api/forms";
import type { BodyOf } from "@/components/api/operations";
import { DEFAULT_BACKLOG_ALERT_MINUTES, type Endpoint } from "@/lib/delivery/endpoints/schemas";
import type { FormatName } from "@/lib/delivery/formats/schemas";
import { EVENT_TYPES } from "@/lib/whatsapp/catalogue";
import { matchesEventType } from "@/lib/whatsapp/subscriptions";
import { USUAL_OVERLAP_HOURS } from "./overlap-select";

/** An endpoint as its form holds it. */
export interface EndpointValues {
  url: string;
  description: string;
  format: FormatName;
  /** Counts only with a change of format. */
  overlap_hours: string;
  verify_token: string;
  event_types: string[];
  phone_number_ids: string[];
  /** Null is the default: raw is included unless the endpoint has a filter or is limited to some numbers. */
  include_raw: boolean | null;
  headers: string;
  max_concurrency: string;
  rate_limit_per_second: string;
  ordering: Endpoint["ordering"];
  timeout_ms: string;
  no_retry_statuses: string;
  backlog_alert_minutes: string;
  /** Empty for the format's own. */
  verification: NonNullable<Endpoint["verification"]> | "";
  secret: string;
}

export const VERIFICATION_LABELS: Record<EndpointValues["verification"], string> = {
  "": "As the format asks",
  any_2xx: "Any 2xx answer to the ping",
  none: "No ping",
};

export function includesRawByDefault(numbers: string[], filter: Endpoint["filter"] = null): boolean {
  return numbers.length === 0 && filter === null;
}

export function valuesOf(endpoint?: Endpoint): EndpointValues {
  const rawIsUnusual =
    endpoint && endpoint.include_raw !== includesRawByDefault(endpoint.phone_number_ids, endpoint.filter);
  return {
    url: endpoint?.url ?? "",
    description: endpoint?.description ?? "",
    format: endpoint?.format ?? "whabuzz",
    overlap_hours: USUAL_OVERLAP_HOURS,
    verify_token: endpoint?.verify_token ?? "",
    event_types: endpoint?.event_types ?? ["*"],
    phone_number_ids: endpoint?.phone_number_ids ?? [],
    include_raw: rawIsUnusual ? endpoint.include_raw : null,
    headers: Object.entries(endpoint?.headers ?? {})
      .map(([name, value]) => `${name}: ${value}`)
      .join("\n"),
    max_concurrency: String(endpoint?.max_concurrency ?? ""),
    rate_limit_per_second: String(endpoint?.rate_limit_per_second ?? ""),
    ordering: endpoint?.ordering ?? "none",
    timeout_ms: String(endpoint?.timeout_ms ?? ""),
    no_retry_statuses: endpoint?.no_retry_statuses.join(", ") ?? "",
    backlog_alert_minutes: String(
      endpoint ? (endpoint.backlog_alert_minutes ?? "") : DEFAULT_BACKLOG_ALERT_MINUTES,
    ),
    verification: endpoint?.verification ?? "",
    secret: "",
  };
}

function headersIn(text: string): [name: string, value: string | undefined][] {
  return text
    .split(/[\r\n]+/)
    .filter((line) => line.trim())
    .map((line) => {
      const [name = "", value] = line.split(/:(.*)/);
      return [name.trim(), value];
    });
}

/** The faults that would not survive the trip to the API as an object. */
export function checkHeaderLines(text: string): string | undefined {
  const headers = headersIn(text);
  if (headers.some(([, value]) => value === undefined))
    return "Write each header as Name: value, on a line of its own.";
  const repeated = headers.find(([name], index) => headers.findIndex(([other]) => other === name) < index);
  return repeated && `${repeated[0]} is given twice.`;
}

/** The meta format has no way to write the events that Postern raises. */
export function checkEventTypes({ format, event_types }: EndpointValues): string | undefined {
  if (event_types.length === 0) return "Choose at least one event type.";
  const chosen = EVENT_TYPES.filter(({ name }) => matchesEventType(event_types, name));
  const getsNothing =
    format === "meta" &&
    chosen.every(({ isRaised }) => isRaised) &&
    !event_types.some((type) => type.startsWith("meta."));
  return getsNothing
    ? "The meta format sends only what came from Meta, and Postern raises all of these itself. Choose other events, or another format."
    : undefined;
}

export type EndpointRequest = BodyOf<"post", "/v1/webhooks">;

export function requestOf({ overlap_hours, ...values }: EndpointValues): EndpointRequest {
  return {
    ...values,
    headers: Object.fromEntries(headersIn(values.headers).map(([name, value = ""]) => [name, value])),
    max_concurrency: typedNumber(values.max_concurrency),
    rate_limit_per_second: typedNumber(values.rate_limit_per_second),
    timeout_ms: typedNumber(values.timeout_ms),
    no_retry_statuses: values.no_retry_statuses
      .split(/[\s,;]+/)
      .flatMap((status) => typedNumber(status) ?? []),
    backlog_alert_minutes: typedNumber(values.backlog_alert_minutes),
    verification: values.verification || null,
    verify_token: (values.format === "meta" && values.verify_token.trim()) || undefined,
    secret: values.secret.trim() || undefined,
  };
}
