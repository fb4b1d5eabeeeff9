import { z } from "zod";
import { mailStateSchema } from "@/lib/base/mail/schemas";
import { timestamp } from "@/lib/base/output";

const SEVERITIES = ["critical", "error", "warning", "info"] as const;

interface KindTraits {
  label: string;
  /** PagerDuty's four. `info` is for what only reports, and is never open. */
  severity: (typeof SEVERITIES)[number];
  /** Postern may never learn that its cause is gone, so a person can say so. */
  byHand?: true;
  /** It counts things that have happened, which are told even if the trouble is over by then. */
  counts?: true;
}

const KINDS = {
  deliveries_dead: { label: "Deliveries die", severity: "error", counts: true },
  deliveries_expired: { label: "Deliveries expire unsent", severity: "warning", counts: true, byHand: true },
  circuit_open: { label: "A circuit stays open", severity: "error" },
  circuit_closed: { label: "A circuit closes", severity: "info" },
  backlog_old: { label: "A backlog grows old", severity: "warning" },
  endpoint_unverified: { label: "An endpoint waits for verification", severity: "warning" },
  signatures_failing: { label: "Signatures keep failing", severity: "critical" },
  source_silent: { label: "A source is silent", severity: "warning" },
  route_drifted: { label: "A route changes at Meta", severity: "critical" },
  token_expired: { label: "Meta refuses an access token", severity: "error", byHand: true },
  account_restricted: { label: "Meta restricts an account", severity: "critical", byHand: true },
  number_quality: { label: "Meta flags or limits a number", severity: "warning", byHand: true },
  template_problem: { label: "Meta stops a template", severity: "warning", byHand: true },
  sends_failing: { label: "Many sends fail", severity: "error" },
  automation: { label: "An automation raises an alert", severity: "warning", counts: true, byHand: true },
  no_worker: { label: "No worker is running", severity: "critical" },
  queue_stalled: { label: "The queue stalls", severity: "critical" },
  disk_low: { label: "The disk is filling up", severity: "error" },
  events_left_out: { label: "Events are left out", severity: "warning", counts: true, byHand: true },
  task_failing: { label: "A task keeps failing", severity: "warning" },
  media_failing: { label: "Files cannot be archived", severity: "error" },
  clock_leapt: { label: "The clock leaps ahead", severity: "warning" },
  clock_behind: { label: "The clock is behind the log", severity: "warning" },
  channel_failing: { label: "An alert channel fails", severity: "warning" },
  test: { label: "A test", severity: "info" },
} satisfies Record<string, KindTraits>;

export type AlertKind = keyof typeof KINDS;

export const ALERT_KINDS = Object.keys(KINDS) as [AlertKind, ...AlertKind[]];
export const ALERT_STATUSES = ["open", "resolved"] as const;
export const KIND_TRAITS: Record<AlertKind, KindTraits> = KINDS;

export function onlyReports(kind: AlertKind): boolean {
  return KIND_TRAITS[kind].severity === "info";
}

/** The subject of `channel_failing` when it is the alert emails that fail. */
export const EMAIL_CHANNEL = "email";

export const alertSchema = z
  .object({
    id: z.string(),
    workspace_id: z.uuid(),
    kind: z.enum(ALERT_KINDS),
    severity: z.enum(SEVERITIES),
    status: z.enum(ALERT_STATUSES).describe("Open until its cause is gone."),
    follows: z
      .string()
      .nullable()
      .describe("For a digest or a recovery, the alert that it adds to. It is never open itself."),
    subject_id: z
      .string()
      .nullable()
      .describe("The endpoint, source, connection, task, account, number, template, automation or channel."),
    count: z.int().describe("The deliveries or events that it is about, or else how often it happened."),
    times_opened: z.int().describe("More than 1 if its cause came back soon after it was resolved."),
    title: z.string(),
    summary: z.string().describe("What happened, and what it costs."),
    remedy: z.string().nullable().describe("What to do."),
    facts: z.array(z.object({ label: z.string(), value: z.string() })),
    url: z.string().describe("The console page that it leads to."),
    url_label: z.string(),
    can_resolve: z.boolean().describe("Whether it is open, and of a kind that a person may resolve."),
    mail: z
      .object({
        state: mailStateSchema,
        recipients: z.array(z.string()).describe("Empty for a client's alert that went to its parent."),
        attempt_count: z.int(),
        last_error: z.string().nullable(),
        finished_at: timestamp.nullable(),
      })
      .nullable()
      .describe("Null when the workspace had no address to tell."),
    created_at: timestamp,
    resolved_at: timestamp.nullable(),
  })
  .meta({ id: "Alert" });

export type Alert = z.infer<typeof alertSchema>;
