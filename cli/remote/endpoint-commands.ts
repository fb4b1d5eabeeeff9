import { counted, print, printable, type Output } from "@/cli/system/print";
import { StartupError } from "@/lib/base/errors";
import type { Endpoint, FilterTrial, Preview } from "@/lib/delivery/endpoints/schemas";
import { callApi, type ApiOptions } from "./api-client";

type Given<Value> = { value: Value | null } | undefined;

interface ShapingOptions extends ApiOptions, Output {
  filter: Given<unknown>;
  transform: Given<string>;
}

interface ConfigureOptions extends ShapingOptions {
  ordering?: string;
  timeout: Given<number>;
  deadOn: Given<number[]>;
  verification?: string;
}

const pathOf = (id: string): string => `/v1/webhooks/${encodeURIComponent(id)}`;

async function latestEventId(id: string, options: ShapingOptions): Promise<string> {
  const { events } = await callApi<FilterTrial>(options, `${pathOf(id)}/try-filter`, {
    filter: options.filter?.value,
  });
  const matching = events.filter(({ matches }) => matches);
  console.error(`${matching.length} of the endpoint's last ${counted(events.length, "event")} match.`);
  const latest = matching[0] ?? events[0];
  if (!latest) throw new StartupError("There is no recent event to preview: name one with --event.");
  return latest.id;
}

/** Only the body goes to standard output, so that it can be piped. */
export async function previewCommand(
  id: string,
  options: ShapingOptions & { event?: string },
): Promise<void> {
  const preview = await callApi<Preview>(options, `${pathOf(id)}/preview`, {
    event_id: options.event ?? (await latestEventId(id, options)),
    filter: options.filter?.value,
    transform: options.transform?.value,
  });
  const { event_id, why_not, logs, error, body } = preview;
  console.error(why_not ? `${event_id} would not be sent. ${why_not}` : `${event_id} would be sent.`);
  for (const line of logs) console.error(`log: ${printable(line)}`);
  if (error !== null) {
    console.error(printable(error));
    process.exitCode = 1;
  }
  if (options.json || body !== null)
    print(options, preview, (body ?? "").split("\n").map(printable).join("\n"));
}

function describeOptions(endpoint: Endpoint): string {
  const { filter, transform, ordering, timeout_ms, no_retry_statuses, verification, status } = endpoint;
  return Object.entries({
    status,
    filter: filter ? printable(JSON.stringify(filter)) : "none",
    transform: transform ? counted(transform.trim().split("\n").length, "line") : "none",
    ordering,
    timeout: timeout_ms ? `${timeout_ms} ms` : "3 s, then 10 s",
    "dead on": no_retry_statuses.join(", ") || "none",
    verification: verification ?? "the format's own",
  })
    .map(([name, value]) => name.padEnd(14) + value)
    .join("\n");
}

/** With no option, it only shows them. */
export async function configureCommand(id: string, options: ConfigureOptions): Promise<void> {
  const change = {
    filter: options.filter?.value,
    transform: options.transform?.value,
    ordering: options.ordering,
    timeout_ms: options.timeout?.value,
    no_retry_statuses: options.deadOn?.value,
    verification: options.verification?.toLowerCase() === "default" ? null : options.verification,
  };
  const endpoint = Object.values(change).some((value) => value !== undefined)
    ? await callApi<Endpoint>(options, pathOf(id), change, "PATCH")
    : await callApi<Endpoint>(options, pathOf(id));
  print(options, endpoint, describeOptions(endpoint));
}
