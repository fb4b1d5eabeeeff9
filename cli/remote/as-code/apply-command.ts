import { ApiRefusal, type ApiOptions } from "@/cli/remote/api-client";
import { counted, print, printable, type Output } from "@/cli/system/print";
import { StartupError } from "@/lib/base/errors";
import { MAX_URLS_CHECKED, type UrlCheck } from "@/lib/delivery/endpoints/schemas";
import { callPatiently, checkConnection, readStored } from "./patient-api";
import type { Plan, Step, Subject } from "./plan";
import { planClients } from "./plan-clients";
import { planWorkspace } from "./plan-workspace";
import { mistakeAt } from "./read-entry";
import { readConfiguration, refuseMistakes, type Configuration } from "./read-file";

interface ApplyOptions extends ApiOptions, Output {
  dryRun?: boolean;
  prune?: boolean;
}

const PAST = { create: "Created", update: "Updated", verify: "Verified", delete: "Deleted" };
const SIGNS = { create: "+", update: "~", verify: "?", delete: "-" };

/** It asks even with no URL, since the answer also says whether the key may change anything. */
async function checkUrls(options: ApplyOptions, { newUrls, mistakes }: Plan): Promise<void> {
  for (let start = 0; start === 0 || start < newUrls.length; start += MAX_URLS_CHECKED) {
    const entries = newUrls.slice(start, start + MAX_URLS_CHECKED);
    const urls = entries.map(({ fields }) => fields.url);
    const { problems } = await callPatiently<UrlCheck>(options, "POST", "/v1/url-checks", { urls });
    for (const [index, { written }] of entries.entries())
      if (problems[index]) mistakes.push(mistakeAt(written, ["url"], problems[index]));
  }
}

async function makePlan(configuration: Configuration, options: ApplyOptions): Promise<Plan> {
  await checkConnection(options);
  const stored = await readStored(options);
  const maxEndpoints = Number(stored.settings.max_endpoints);
  const plan: Plan = {
    prune: Boolean(options.prune),
    maxEndpoints,
    steps: [],
    kept: [],
    newUrls: [],
    mistakes: [],
  };
  // The parent comes first: a new client starts with its retention, and with its endpoints for clients.
  await planWorkspace(plan, { api: options }, configuration, stored);
  if (!options.workspace) await planClients(plan, options, configuration);
  await checkUrls(options, plan).catch((error: unknown) => {
    if (!(error instanceof ApiRefusal && error.status === 403)) throw error;
    if (plan.steps.length > 0 && !options.dryRun) throw error;
    console.error("This key may only read, so new URLs and the values of headers were not checked.");
  });
  return plan;
}

function titleOf({ kind, external_id, client }: Subject): string {
  return [kind, external_id, client && `of client ${client}`].filter(Boolean).join(" ");
}

function describePlan({ steps, kept }: Plan): string {
  const counts = Object.keys(SIGNS).flatMap((action) => {
    const { length } = steps.filter((step) => step.action === action);
    return length > 0 ? `${length} to ${action}` : [];
  });
  const warnings = steps.filter(({ warning }) => warning).length;
  const forGood = warnings > 0 ? ` ${counted(warnings, "step")} marked ! cannot be undone.` : "";
  return [
    ...steps.flatMap((step) => [
      `${SIGNS[step.action]} ${step.action} ${titleOf(step)}`,
      ...step.changes.map((change) => `    ${change}`),
      ...(step.warning ? [`  ! ${step.warning}`] : []),
    ]),
    ...kept.map((subject) => `  keep ${titleOf(subject)}, which is not in the file. --prune deletes it.`),
    steps.length > 0 ? `Plan: ${counts.join(", ")}.${forGood}` : "No changes.",
  ]
    .map(printable)
    .join("\n");
}

/** Each outcome is printed at once, so that a run that is killed later has shown its secrets. Gives the troubles' count. */
async function runSteps(file: string, steps: Step[], options: Output): Promise<number> {
  let troubles = 0;
  for (const [index, step] of steps.entries()) {
    const outcome = await step.run().catch((error: unknown) => {
      if (!(error instanceof ApiRefusal)) throw error;
      const place = step.line ? `${file}:${step.line}: ` : "";
      const failure = printable(`${place}Could not ${step.action} ${titleOf(step)}. ${error.message}`);
      const advice = `Stopped after ${index} of ${counted(steps.length, "step")}. Another run does the rest.`;
      throw new StartupError(`${failure}\n${advice}`);
    });
    const { secret, trouble } = outcome ?? {};
    if (trouble) troubles++;
    const lines = [
      trouble ? `Not finished: ${titleOf(step)}. ${trouble}` : `${PAST[step.action]} ${titleOf(step)}.`,
      ...(secret ? [`    Its signing secret, shown this once: ${secret}`] : []),
    ];
    const { action, kind, external_id, client } = step;
    print(options, { action, kind, external_id, client, secret, trouble }, lines.map(printable).join("\n"));
  }
  return troubles;
}

export async function applyCommand(file: string, options: ApplyOptions): Promise<void> {
  const configuration = await readConfiguration(file, process.env, {
    isForClient: Boolean(options.workspace),
  });
  const plan = await makePlan(configuration, options);
  refuseMistakes(file, plan.mistakes);
  const { steps, kept } = plan;
  print(options, { plan: steps, kept }, describePlan(plan));
  if (steps.length === 0) return;
  if (options.dryRun) return console.error("This was a dry run. Nothing was changed.");
  const unfinished = await runSteps(file, steps, options);
  const words = unfinished > 0 ? `${counted(unfinished, "step")} did not finish.` : "Done.";
  print(options, { done: steps.length - unfinished, unfinished }, words);
  if (unfinished > 0) process.exitCode = 1;
}
