import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { templateUpdate } from "@/e2e/support/meta-bodies";
import { openPipeline, sharedHarness } from "@/e2e/support/pipeline";
import { packageRoot } from "@/lib/base/config/package";
import { collectMetrics } from "./metrics";

const harness = sharedHarness();
const guide = readFileSync(join(packageRoot, "docs/monitoring.md"), "utf8");
const [scraping, rules] = [...guide.matchAll(/```yaml\n([^`]+)```/g)].map(([, yaml]) => yaml!) as [
  string,
  string,
];

function promtool(args: string[], files: Record<string, string>, input?: string) {
  const cwd = harness.services.config.dataDir;
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  return execFileSync("promtool", args, { cwd, input, encoding: "utf8" });
}

test("promtool accepts the guide's configuration, and the metrics have every name that its rules use", async () => {
  expect(promtool(["check", "config", "--syntax-only", "config.yml"], { "config.yml": scraping })).toContain(
    "SUCCESS",
  );
  const { addEndpoint, post } = await openPipeline(harness);
  await addEndpoint();
  await post(templateUpdate());
  const metrics = await (await collectMetrics(harness.services)).metrics();
  promtool(["check", "metrics"], {}, metrics);
  for (const name of rules.match(/postern_\w+/g)!)
    expect(metrics).toContain(`# TYPE ${name.replace(/_bucket$/, "")} `);
});

test("each of the guide's rules fires on its trouble, and none on a healthy Postern", () => {
  /** A series, with its values each minute when all is well and when nothing is. */
  const series = [
    ['up{job="postern"}', "1x20", "0x20"],
    ['postern_ingest_requests_total{status="503"}', "0x20", "0+1x20"],
    ['postern_ingest_duration_seconds_bucket{le="1"}', "0+9x20", "0x20"],
    ['postern_ingest_duration_seconds_bucket{le="5"}', "0+9x20", "0+9x20"],
    ['postern_ingest_duration_seconds_bucket{le="+Inf"}', "0+9x20", "0+9x20"],
    ["postern_workers_alive", "1x20", "0x20"],
    ['postern_endpoint_active{endpoint="a"}', "1x20", "1x20"],
    ['postern_backlog_age_seconds{endpoint="a"}', "5x20", "4000x20"],
    ['postern_circuit_open{endpoint="a"}', "0x20", "1x20"],
    ['postern_dead_deliveries{endpoint="a"}', "0x20", "1x20"],
    ['postern_follower_lag_events{follower="inbox"}', "5x20", "20000x20"],
    ["postern_mail_age_seconds", "0x20", "900x20"],
  ];
  const firing = (column: number, value: number) => ({
    interval: "1m",
    input_series: series.map((row) => ({ series: row[0], values: row[column] })),
    promql_expr_test: [
      {
        expr: 'count(ALERTS{alertstate="firing"}) or vector(0)',
        eval_time: "20m",
        exp_samples: [{ labels: "{}", value }],
      },
    ],
  });
  const tests = {
    rule_files: ["rules.yml"],
    tests: [firing(1, 0), firing(2, rules.match(/- alert:/g)!.length)],
  };
  const files = { "rules.yml": rules, "tests.yml": JSON.stringify(tests) };
  expect(promtool(["test", "rules", "tests.yml"], files)).toContain("SUCCESS");
});
