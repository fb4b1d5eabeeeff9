import pg from "pg";
import { administer } from "@/e2e/support/database";

const EXPLAIN_EVERYTHING = {
  session_preload_libraries: "auto_explain",
  "auto_explain.log_min_duration": 0,
  "auto_explain.log_analyze": "on",
  "auto_explain.log_buffers": "on",
  "auto_explain.log_timing": "off",
  "auto_explain.log_format": "json",
  // A notice goes to the client that ran the statement.
  "auto_explain.log_level": "notice",
};

/** Makes PostgreSQL report the plan of every statement, on connections that are opened from now on. */
export async function explainEverything(databaseUrl: string) {
  const name = new URL(databaseUrl).pathname.slice(1);
  for (const [setting, value] of Object.entries(EXPLAIN_EVERYTHING))
    await administer(`ALTER DATABASE ${name} SET ${setting} = '${value}'`);
}

const nodesOf = (node) => [node, ...(node.Plans ?? []).flatMap(nodesOf)];
const sum = (numbers: number[]) => numbers.reduce((total, each) => total + (each ?? 0), 0);

function blocksOf(plan) {
  // A clause of a WITH that writes may run after the statement's own plan has ended, and so outside its count.
  const roots = [plan, ...(plan.Plans ?? []).filter((node) => node["Node Type"] === "ModifyTable")];
  return sum(
    roots.flatMap((node) =>
      ["Shared Hit", "Shared Read", "Temp Read", "Temp Written"].map((kind) => node[`${kind} Blocks`]),
    ),
  );
}

function rowsOf(plan) {
  const scans = nodesOf(plan).filter((node) => node["Relation Name"] && node["Node Type"] !== "ModifyTable");
  return sum(
    scans.map((node) => (node["Actual Rows"] + (node["Rows Removed by Filter"] ?? 0)) * node["Actual Loops"]),
  );
}

/** The buffers and the rows that `work` reads, through the product's own pools and with their planner settings. */
export async function costOf(work: () => Promise<unknown>) {
  const statements = [];
  const { emit } = pg.Client.prototype;
  pg.Client.prototype.emit = function (name, ...rest) {
    const report = name === "notice" && /plan:\s*(\{.*)/s.exec(rest[0].message)?.[1];
    const { Plan: plan, "Query Text": text } = report ? JSON.parse(report) : ({} as any);
    // The queue's own tables are BullMQ's affair.
    if (plan && !/bullmq|add_job|add_flow|pg_notify/.test(text))
      statements.push({ text, plan, buffers: blocksOf(plan), rows: rowsOf(plan) });
    return emit.call(this, name, ...rest);
  };
  try {
    await work();
  } finally {
    pg.Client.prototype.emit = emit;
  }
  const dearest = statements.toSorted(
    (left, right) => right.buffers + right.rows - left.buffers - left.rows,
  )[0];
  const scans = nodesOf(dearest?.plan ?? {}).filter((node) => node["Relation Name"]);
  return {
    buffers: sum(statements.map(({ buffers }) => buffers)),
    rows: sum(statements.map(({ rows }) => rows)),
    /** For a failure's message. */
    dearest: [
      dearest?.text,
      ...scans.map(
        (node) =>
          `${node["Node Type"]} ${node["Index Name"] ?? node["Relation Name"]}: ${rowsOf({ ...node, Plans: [] })} rows`,
      ),
    ].join("\n"),
  };
}
