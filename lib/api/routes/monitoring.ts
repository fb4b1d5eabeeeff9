import { alertSchema } from "@/lib/base/alerting/schemas";
import { pageOf } from "@/lib/base/pages";
import { getStatus } from "@/lib/monitoring/alerts/get-status";
import { listAlerts } from "@/lib/monitoring/alerts/list-alerts";
import { resolveAlert } from "@/lib/monitoring/alerts/resolve-alert";
import { listAlertsSchema, statusSchema } from "@/lib/monitoring/alerts/schemas";
import { sendTestAlert } from "@/lib/monitoring/alerts/send-test-alert";
import { dismissDead } from "@/lib/monitoring/stats/dismiss-dead";
import { getStats } from "@/lib/monitoring/stats/get-stats";
import {
  dismissDeadSchema,
  dismissedSchema,
  statsQuerySchema,
  statsSchema,
} from "@/lib/monitoring/stats/schemas";
import { defineOperation } from "../operation";

const tag = "Monitoring";

export const monitoringOperations = [
  defineOperation({
    id: "getStatus",
    method: "GET",
    path: "/v1/status",
    tag,
    summary: "Get the present state",
    description:
      "Workers, mail, the public address, the steps of the first run, and each endpoint's dead deliveries.",
    access: "read",
    response: statusSchema,
    run: (context) => getStatus(context),
  }),
  defineOperation({
    id: "getStats",
    method: "GET",
    path: "/v1/stats",
    tag,
    summary: "Reconcile a time range",
    description:
      "What became of the events that arrived in the range: in all, for each endpoint, and over time. A delivery counts at the time it was made, under its present status.",
    access: "read",
    query: statsQuerySchema,
    response: statsSchema,
    run: (context, { query }) => getStats(context, query),
  }),
  defineOperation({
    id: "dismissDeadDeliveries",
    method: "POST",
    path: "/v1/webhooks/{id}/dismiss-dead",
    tag,
    summary: "Dismiss an endpoint's dead deliveries",
    description: "They no longer count as needing attention. They stay dead, and can still be replayed.",
    access: "operate",
    body: dismissDeadSchema,
    response: dismissedSchema,
    run: (context, { params, body }) => dismissDead(context, params.id, body.at_most),
  }),
  defineOperation({
    id: "listAlerts",
    method: "GET",
    path: "/v1/alerts",
    tag,
    summary: "List alerts",
    description:
      "Those that are open, and those resolved in the last 90 days, each with the state of its email.",
    access: "read",
    query: listAlertsSchema,
    response: pageOf(alertSchema),
    run: (context, { query }) => listAlerts(context, query),
  }),
  defineOperation({
    id: "resolveAlert",
    method: "POST",
    path: "/v1/alerts/{id}/resolve",
    tag,
    summary: "Resolve an alert",
    description:
      "For the kinds whose end Postern may never see, which have can_resolve. The channels are told.",
    access: "operate",
    response: alertSchema,
    errors: ["conflict"],
    run: (context, { params }) => resolveAlert(context, params.id),
  }),
  defineOperation({
    id: "sendTestAlert",
    method: "POST",
    path: "/v1/alerts/test",
    tag,
    summary: "Send a test email",
    description:
      "It goes to the alert addresses. If the mail server is down, it waits in the outbox like any other.",
    access: "configure",
    status: 201,
    response: alertSchema,
    errors: ["rate_limited", "conflict"],
    run: (context) => sendTestAlert(context),
  }),
];
