import { pathOf, toneOf } from "@/components/alerts/alert-parts";
import type { Alert, AlertKind } from "@/lib/base/alerting/schemas";
import type { Concern } from "./concern";

/** The concern that says the same as an alert, from the present state and with its own buttons. */
const SAME_AS: Partial<Record<AlertKind, Concern["kind"][]>> = {
  signatures_failing: ["signatures"],
  no_worker: ["workers"],
  route_drifted: ["route"],
  circuit_open: ["circuit", "mended", "paused"],
  deliveries_dead: ["dead"],
  clock_leapt: ["clock"],
  clock_behind: ["clock"],
  task_failing: ["task"],
  source_silent: ["silent"],
  backlog_old: ["behind"],
  endpoint_unverified: ["unverified"],
  channel_failing: ["mail"],
};

function saysTheSame({ kind, subject_id }: Alert, concern: Concern): boolean {
  return (
    SAME_AS[kind]?.includes(concern.kind) === true && (subject_id ?? concern.subjectId) === concern.subjectId
  );
}

function concernOf(alert: Alert): Concern {
  return {
    kind: "alert",
    subjectId: alert.id,
    tone: toneOf(alert),
    title: alert.title,
    remedy: `${alert.summary} ${alert.remedy ?? ""}`.trim(),
    action: { label: alert.url_label, href: pathOf(alert) },
    alert,
  };
}

/** Each open alert is shown once: on the concern that says the same, or else as one of its own. */
export function withAlerts(concerns: Concern[], alerts: Alert[]): Concern[] {
  return [
    ...concerns.map((concern) => ({
      ...concern,
      alert: alerts.find((alert) => saysTheSame(alert, concern)),
    })),
    ...alerts.filter((alert) => !concerns.some((concern) => saysTheSame(alert, concern))).map(concernOf),
  ];
}
