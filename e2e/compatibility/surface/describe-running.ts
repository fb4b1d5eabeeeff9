import { textMessage } from "@/e2e/support/meta-bodies";
import { createInstallation, type Caller, type Installation } from "../data/installation";
import { until } from "../data/until";
import { readMetrics } from "../metrics";

const API_KEY = "made-up-key-for-the-surface-0123456789";
const FORMATS = ["whabuzz", "standard", "cosend", "meta"];
/** The HTTP client's own. */
const TRANSPORT_HEADERS = ["host", "connection", "content-length"];
/** Those whose values are the same on every delivery. */
const CONSTANT_HEADERS = ["user-agent", "content-type", "x-whabuzz-event-type"];
/** Not in the OpenAPI document. */
const PLAIN_ROUTES = ["/healthz", "/readyz"];

/** Labels show only on samples, and some headers only during a rotation, so there has to be some traffic. */
async function deliverInEachFormat(installation: Installation, api: Caller) {
  const secret = "made-up-app-secret";
  const { id } = await api.call("POST", "/v1/sources", { name: "Surface", app_secret: secret });
  for (const format of FORMATS) {
    const url = installation.receiver.urlOf(`/${format}`);
    const endpoint = await api.call("POST", "/v1/webhooks", {
      url,
      format,
      event_types: ["message.inbound"],
    });
    await api.call("POST", `/v1/webhooks/${endpoint.id}/rotate-secret`, {});
  }
  await installation.ingest({ id, secret }, textMessage());
  await until("each format has been delivered", async () => {
    return (await api.list("/v1/webhook-deliveries?status=succeeded")).length === FORMATS.length;
  });
  await until("the post is counted", async () => {
    return (await readMetrics(installation)).samples.some(
      ({ name }) => name === "postern_ingest_requests_total",
    );
  });
}

function deliveryFacts({ receiver }: Installation) {
  return receiver.arrivals.flatMap(({ path, headers, bytes }) => {
    const subject = `a delivery in the ${path.slice(1)} format`;
    return [
      ...Object.entries(headers)
        .filter(([name]) => !TRANSPORT_HEADERS.includes(name))
        .map(([name, value]) => (CONSTANT_HEADERS.includes(name) ? `${name}: ${value}` : name))
        .map((header) => `${subject} has the header ${header}`),
      ...Object.keys(JSON.parse(bytes.toString())).map((field) => `${subject} has the field ${field}`),
    ];
  });
}

async function metricFacts(installation: Installation) {
  const { types, samples } = await readMetrics(installation);
  return [
    ...Object.entries(types).map(([name, type]) => `the metric ${name} is a ${type}`),
    ...samples.flatMap(({ name, labels }) =>
      Object.keys(labels).map((label) => `the metric ${name} has the label ${label}`),
    ),
  ];
}

async function exportFacts(api: Caller) {
  const firstLineOf = async (name: string) =>
    (await api.send("GET", `/v1/exports/${name}`)).bytes.toString().split(/\r?\n/)[0]!;
  const columns = (await firstLineOf("deliveries")).split(",");
  return [
    ...columns.map((column, index) => `column ${index + 1} of the deliveries' export is ${column}`),
    ...Object.keys(JSON.parse(await firstLineOf("events"))).map((field) => `an exported event has ${field}`),
  ];
}

/** What only a running Postern shows. It starts with no more settings than the release needed. */
export async function describeRunning() {
  const installation = await createInstallation();
  try {
    await installation.start({ POSTERN_API_KEY: API_KEY });
    const api = installation.callerWith({ authorization: `Bearer ${API_KEY}` });
    await deliverInEachFormat(installation, api);
    const facts = [
      ...(await api.get("/v1/event-types")).data.map(({ name }: any) => `${name} is an event type`),
      ...deliveryFacts(installation),
      ...(await metricFacts(installation)),
      ...(await exportFacts(api)),
    ];
    for (const path of PLAIN_ROUTES)
      facts.push(`${path} answers ${(await installation.request(path)).status}`);
    return { openApi: await api.get("/v1/openapi.json"), facts };
  } finally {
    await installation.remove();
  }
}
