import { Counter, Gauge, Registry, type Metric } from "prom-client";
import { SECOND } from "@/lib/base/clock";
import { familyOf, NOBODY, sumOf, type Counts } from "@/lib/base/counting/measures";
import type { Services } from "@/lib/base/process/services";
import { readBacklog } from "@/lib/delivery/backlog/measure";
import { INBOX } from "@/lib/inbox/lock-inbox";
import { lagsOf } from "@/lib/log/follow/cursor";
import { workerPresence } from "@/lib/monitoring/alerts/heartbeat";
import { INGEST_BOUNDS_SECONDS } from "@/lib/monitoring/stats/ingest-meter";
import { readTotals, type Totals } from "@/lib/monitoring/stats/read-totals";

type Labels = Record<string, string>;
type Sample = [labels: Labels, value: number];

const LABEL_NAMES = ["workspace", "endpoint", "status", "outcome", "follower"];

function counter(name: string, help: string, samples: Sample[]): Metric {
  const metric = new Counter({ name, help, labelNames: LABEL_NAMES, registers: [] });
  for (const [labels, value] of samples) metric.inc(labels, value);
  return metric;
}

function gauge(name: string, help: string, samples: Sample[]): Metric {
  const metric = new Gauge({ name, help, labelNames: LABEL_NAMES, registers: [] });
  for (const [labels, value] of samples) metric.set(labels, value);
  return metric;
}

/** prom-client's own histogram takes one observation at a time, and these are already counted. */
function ingestDurations(counts: Counts): Metric {
  const name = "postern_ingest_duration_seconds";
  const total = sumOf(familyOf(counts, "ingest"));
  let within = 0;
  const values = [
    ...INGEST_BOUNDS_SECONDS.map((le) => ({
      metricName: `${name}_bucket`,
      labels: { le },
      value: (within += counts[`ingest_within:${le}`] ?? 0),
    })),
    { metricName: `${name}_bucket`, labels: { le: "+Inf" }, value: total },
    { metricName: `${name}_sum`, value: (counts.ingest_us ?? 0) / 1e6 },
    { metricName: `${name}_count`, value: total },
  ];
  const help = "From the arrival of a POST to its answer.";
  return { name, get: async () => ({ name, help, type: "histogram", values }) } as unknown as Metric;
}

function ingestMetrics(totals: Totals[]): Metric[] {
  const posts = totals.find(({ workspaceId }) => workspaceId === NOBODY)?.counts ?? {};
  const logs = totals.filter(
    ({ workspaceId, endpointId }) => workspaceId !== NOBODY && endpointId === NOBODY,
  );
  const byWorkspace = (measure: string): Sample[] =>
    logs.map(({ workspaceId, counts }) => [{ workspace: workspaceId }, counts[measure] ?? 0]);
  return [
    counter(
      "postern_ingest_requests_total",
      "POSTs to ingest URLs, by the status of the answer.",
      familyOf(posts, "ingest").map(([status, amount]) => [{ status }, amount]),
    ),
    ingestDurations(posts),
    counter("postern_events_total", "Events stored.", byWorkspace("received")),
    counter("postern_duplicate_events_total", "Further copies of stored events.", byWorkspace("duplicates")),
  ];
}

async function endpointMetrics({ db, clock }: Services, totals: Totals[]): Promise<Metric[]> {
  const countsById = new Map(totals.map(({ endpointId, counts }) => [endpointId, counts]));
  const rows = await db.endpoint.findMany({
    select: { id: true, workspaceId: true, status: true, circuitOpenedAt: true },
  });
  const endpoints = await Promise.all(
    rows.map(async (row) => ({
      ...row,
      labels: { workspace: row.workspaceId, endpoint: row.id },
      counts: countsById.get(row.id) ?? {},
      backlog: await readBacklog(db, row, clock.now()),
    })),
  );
  const each = (
    valueOf: (endpoint: (typeof endpoints)[number]) => number | boolean | null | undefined,
  ): Sample[] => endpoints.map((endpoint) => [endpoint.labels, Number(valueOf(endpoint) ?? 0)]);
  const attempts = endpoints.flatMap(({ labels, counts }) =>
    familyOf(counts, "attempt").map(([outcome, amount]): Sample => [{ ...labels, outcome }, amount]),
  );
  const gauges: [name: string, help: string, samples: Sample[]][] = [
    ["postern_backlog_deliveries", "Unfinished deliveries.", each(({ backlog }) => backlog.size)],
    ["postern_backlog_age_seconds", "The age of the oldest.", each(({ backlog }) => backlog.age_seconds)],
    [
      "postern_dead_deliveries",
      "Dead, and neither replayed nor dismissed.",
      each(({ counts }) => counts.unresolved),
    ],
    [
      "postern_circuit_open",
      "1 while the circuit is open.",
      each(({ circuitOpenedAt }) => circuitOpenedAt !== null),
    ],
    ["postern_endpoint_active", "0 while paused or not verified.", each(({ status }) => status === "active")],
  ];
  return [
    counter("postern_attempts_total", "Attempts, by HTTP status or else by error.", attempts),
    ...gauges.map((definition) => gauge(...definition)),
  ];
}

async function systemMetrics({ db, clock }: Services): Promise<Metric[]> {
  const { alive } = await workerPresence(db);
  const mail = await db.mail.aggregate({
    where: { state: "waiting" },
    _count: true,
    _min: { createdAt: true },
  });
  const lags = await lagsOf(db, INBOX);
  const now = clock.now();
  const mailAgeMs = now.getTime() - (mail._min.createdAt ?? now).getTime();
  return [
    gauge(
      "postern_follower_lag_events",
      "Events that a follower of the log has not yet applied.",
      lags.map(({ workspaceId, lag }) => [{ workspace: workspaceId, follower: INBOX }, lag]),
    ),
    gauge(
      "postern_follower_left_out_events",
      "Events that a follower of the log failed on and passed over.",
      lags.map(({ workspaceId, leftOut }) => [{ workspace: workspaceId, follower: INBOX }, leftOut]),
    ),
    gauge("postern_workers_alive", "Workers with a fresh heartbeat.", [[{}, alive]]),
    gauge("postern_mail_waiting", "Mail in the outbox.", [[{}, mail._count]]),
    gauge("postern_mail_age_seconds", "The age of the oldest mail in the outbox.", [
      [{}, mailAgeMs / SECOND],
    ]),
  ];
}

/** Everything comes from the database, so every process gives the same answer, and a restart resets nothing. */
export async function collectMetrics(services: Services): Promise<Registry> {
  const totals = await readTotals(services.db, null);
  const registry = new Registry();
  const metrics = [
    ...ingestMetrics(totals),
    ...(await endpointMetrics(services, totals)),
    ...(await systemMetrics(services)),
  ];
  for (const metric of metrics) registry.registerMetric(metric);
  return registry;
}
