import { DAY, HOUR, MINUTE } from "@/lib/base/clock";
import { median, report, rounded } from "../report";
import type { Postern } from "../subjects";
import { contactNumber } from "../traffic";

const WARM_UP_CALLS = 5;
const CALLS = 25;

/** What the console's pages ask for, with values that hit old rows, many rows and none. */
async function consoleQueries({ product, endpointPath }: Postern): Promise<Record<string, string>> {
  const first = async (path: string): Promise<Record<string, string>> =>
    (await product.api("GET", path)).body.data[0];
  const old = await first("/v1/events?since=1000&type=message.inbound&limit=1");
  const oldDelivery = await first(`/v1/webhook-deliveries?event_id=${old.id}`);
  const conversation = await first("/v1/conversations");
  const endpointId = endpointPath.split("/").at(-1);
  const ago = (span: number): string => new Date(Date.now() - span).toISOString();
  const events = "/v1/events?include_raw=false&";
  const deliveries = "/v1/webhook-deliveries?";
  const usage = `/v1/reports/messages?from=${ago(30 * DAY)}&`;
  return {
    Events: events,
    "Events, a page far back": `${events}cursor=${old.seq}`,
    "Events of a common type": `${events}type=message.inbound`,
    "Events of two types": `${events}type=contact.created,template.status_updated`,
    "Events of a family with none": `${events}type=template.*`,
    "Events of a number": `${events}phone_number_id=${old.phone_number_id}`,
    "Events of a number with none": `${events}phone_number_id=404`,
    "Events before a time": `${events}to=${old.created_at}`,
    "Search for an event id": `${events}q=${old.id}`,
    "Search for a wamid": `${events}q=${encodeURIComponent(String(old.wamid))}`,
    "Search for a phone number": `${events}q=%2B${contactNumber(7)}`,
    "Search with no match": `${events}q=nothing`,
    "One event": `/v1/events/${old.id}`,
    Deliveries: deliveries,
    "Deliveries of an endpoint": `${deliveries}endpoint_id=${endpointId}`,
    "Dead deliveries of an endpoint": `${deliveries}endpoint_id=${endpointId}&status=dead`,
    "Unfinished deliveries": `${deliveries}status=pending,failed`,
    "Succeeded deliveries": `${deliveries}status=succeeded`,
    "Deliveries answered 500": `${deliveries}http_status=500`,
    "Deliveries of a rare type": `${deliveries}event_type=contact.created`,
    "Deliveries of a family with none": `${deliveries}event_type=template.*`,
    "Replayed deliveries": `${deliveries}is_replay=true`,
    "Deliveries before a time": `${deliveries}to=${oldDelivery.created_at}`,
    "One delivery": `/v1/webhook-deliveries/${oldDelivery.id}`,
    Endpoints: "/v1/webhooks",
    Settings: "/v1/settings",
    Status: "/v1/status",
    "Charts of an hour": `/v1/stats?from=${ago(HOUR - MINUTE)}`,
    "Charts of 30 days": `/v1/stats?from=${ago(30 * DAY)}`,
    Conversations: "/v1/conversations",
    "Search for a conversation": "/v1/conversations?q=Customer%20007",
    "A thread": `/v1/messages?conversation_id=${conversation.id}`,
    Messages: "/v1/messages",
    Contacts: "/v1/contacts",
    "Usage by day": `${usage}group_by=day`,
    "Usage by country, of a number": `${usage}group_by=country&phone_number_id=${old.phone_number_id}`,
    // Each of the benchmark's messages has callback data of its own, which is the worst case.
    "Usage by campaign": `${usage}group_by=campaign&limit=200`,
  };
}

async function timeCall({ product }: Postern, path: string): Promise<number> {
  const startedAt = performance.now();
  const response = await fetch(product.url + path, {
    headers: { authorization: `Bearer ${product.apiKey}` },
  });
  const text = await response.text();
  if (!response.ok) throw new Error(`${path} was answered ${text}`);
  return performance.now() - startedAt;
}

export async function compareConsoleQueries(small: Postern, large: Postern): Promise<void> {
  const [smallPaths, largePaths] = [await consoleQueries(small), await consoleQueries(large)];
  const ratios: number[] = [];
  for (const [name, smallPath] of Object.entries(smallPaths)) {
    const [few, many]: [number[], number[]] = [[], []];
    for (let call = 0; call < WARM_UP_CALLS + CALLS; call++) {
      few.push(await timeCall(small, smallPath));
      many.push(await timeCall(large, largePaths[name] as string));
    }
    const [fewMs, manyMs] = [median(few.slice(WARM_UP_CALLS)), median(many.slice(WARM_UP_CALLS))];
    ratios.push(manyMs / fewMs);
    report(`  ${name} (${rounded(fewMs)} ms, then ${rounded(manyMs)} ms)`, manyMs / fewMs, "times");
  }
  report("The console's queries, median", median(ratios), "times");
  report("The console's queries, worst", Math.max(...ratios), "times", { must: 2, aim: 1.2 });
}
