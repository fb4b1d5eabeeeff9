import type { z } from "zod";
import { createClientSchema, MAX_CLIENTS } from "@/lib/access/clients/schemas";
import type { FieldProblem } from "@/lib/base/errors";
import { oneOf } from "@/lib/base/input";
import { updateSettingsSchema } from "@/lib/data/retention/schemas";
import {
  createEndpointSchema,
  DEFAULT_MAX_CONCURRENCY,
  ENDPOINT_STATUSES,
} from "@/lib/delivery/endpoints/schemas";
import { MASK } from "@/lib/delivery/formats/custom-headers";
import { formatOf } from "@/lib/delivery/formats/formats";
import {
  createAutomationSchema,
  DEFAULT_COOLDOWN_MINUTES,
  MAX_AUTOMATIONS,
} from "@/lib/inbox/automations/schemas";
import { createChannelSchema, MAX_CHANNELS, PAGERDUTY_URL } from "@/lib/monitoring/channels/schemas";

// What a file can hold. Its fields are the API's own, and are checked by the API's schemas.

export type Fields = Record<string, unknown>;

/** One item of a list, as the API shows it. */
export interface Thing extends Fields {
  id: string;
  external_id: string | null;
  fingerprints?: Record<string, string | null | Record<string, string>>;
}

export interface Shape {
  noun: string;
  path: string;
  schema: z.ZodObject;
  /** What a field means when it is left out. One that has no default then stays as it is. */
  defaults(fields: Fields): Fields;
  /** The fields that are compared by their fingerprints, and never written out. */
  secrets?: string[];
  /** What the API would refuse, and its schema does not. */
  problems?(fields: Fields): FieldProblem[];
}

export interface Kind extends Shape {
  /** The key of its list in the file. */
  key: string;
  /** How many a workspace may have. For endpoints, the server says. */
  limit?: number;
  /** The fields by which one that has no external_id yet is recognised. */
  knownBy: string[];
  /** Whether something else owns it, so that it is neither pulled nor pruned. */
  isForeign?(thing: Thing): boolean;
  /** What is lost with it. */
  loss?(thing: Thing): string;
}

export const pick = (fields: Fields, names: string[]): Fields =>
  Object.fromEntries(names.filter((name) => name in fields).map((name) => [name, fields[name]]));

export function problemIf(isWrong: unknown, path: string, message: string): FieldProblem[] {
  return isWrong ? [{ path, message }] : [];
}

function secretProblems(secret: unknown, format: unknown): FieldProblem[] {
  if (typeof secret !== "string" || secret === MASK) return [];
  const problem = formatOf({ format: format as string | undefined }).secretProblem?.(secret);
  return problemIf(problem, "secret", String(problem));
}

export const SETTINGS: Shape = {
  noun: "settings",
  path: "/v1/settings",
  schema: updateSettingsSchema.omit({ expected: true }),
  // Not retention_days: leaving out a line must not erase events.
  defaults: () => ({ alert_emails: [], archive_media: false }),
};

export const ENDPOINTS: Kind = {
  key: "endpoints",
  noun: "endpoint",
  path: "/v1/webhooks",
  schema: createEndpointSchema.extend({ status: oneOf(ENDPOINT_STATUSES).optional() }),
  defaults: ({ filter, phone_number_ids }) => ({
    description: null,
    status: "active",
    format: "whabuzz",
    event_types: ["*"],
    phone_number_ids: [],
    include_raw: !filter && !(phone_number_ids as string[] | undefined)?.length,
    headers: {},
    max_concurrency: DEFAULT_MAX_CONCURRENCY,
    rate_limit_per_second: null,
    filter: null,
    transform: null,
    ordering: "none",
    timeout_ms: null,
    no_retry_statuses: [],
    verification: null,
    backlog_alert_minutes: 60,
    for_clients: false,
    metadata: {},
  }),
  secrets: ["secret", "verify_token", "headers"],
  problems: ({ secret, format, verify_token }) => [
    ...secretProblems(secret, format),
    ...problemIf(verify_token && format !== "meta", "verify_token", "Only the meta format has one."),
  ],
  knownBy: ["url"],
  isForeign: ({ connection_id, parent_endpoint_id }) => Boolean(connection_id ?? parent_endpoint_id),
  loss: ({ backlog, for_clients }) =>
    `CANCELS its unfinished deliveries: ${(backlog as { size: number }).size}${for_clients ? ", and those of every client" : ""}.`,
};

const ALERT_CHANNELS: Kind = {
  key: "alert_channels",
  noun: "alert channel",
  path: "/v1/alert-channels",
  schema: createChannelSchema,
  defaults: ({ type }) => ({
    name: null,
    kinds: null,
    metadata: {},
    ...(type === "pagerduty" && { url: PAGERDUTY_URL }),
  }),
  secrets: ["url", "routing_key", "secret"],
  problems: ({ type, url, routing_key, secret }) => [
    ...problemIf(type !== "pagerduty" && !url, "url", "This is required."),
    ...problemIf(type === "pagerduty" && !routing_key, "routing_key", "This is required."),
    ...problemIf(type !== "pagerduty" && routing_key, "routing_key", "Only a pagerduty channel has one."),
    ...problemIf(type !== "webhook" && secret, "secret", "Only a webhook channel has one."),
    ...secretProblems(secret, "standard"),
  ],
  limit: MAX_CHANNELS,
  knownBy: ["type", "url", "routing_key"],
};

const AUTOMATIONS: Kind = {
  key: "automations",
  noun: "automation",
  path: "/v1/automations",
  schema: createAutomationSchema,
  defaults: () => ({
    filter: null,
    hours: null,
    cooldown_minutes: DEFAULT_COOLDOWN_MINUTES,
    enabled: true,
    metadata: {},
  }),
  limit: MAX_AUTOMATIONS,
  knownBy: ["name"],
};

export const CLIENTS: Kind = {
  key: "clients",
  noun: "client",
  path: "/v1/clients",
  schema: createClientSchema,
  defaults: () => ({ access_token: null, metadata: {} }),
  secrets: ["access_token"],
  limit: MAX_CLIENTS,
  knownBy: ["name"],
  loss: ({ name }) =>
    `ERASES ${name} for good: all its events, deliveries, conversations, contacts, endpoints and keys.`,
};

/** What a workspace and each of its clients can have, in the order in which it is set up. */
export const KINDS: Kind[] = [ALERT_CHANNELS, ENDPOINTS, AUTOMATIONS];
