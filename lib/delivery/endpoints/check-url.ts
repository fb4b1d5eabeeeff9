import { isIP } from "node:net";
import { unescape } from "node:querystring";
import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "@/lib/base/clock";
import { invalidField, type FieldProblem } from "@/lib/base/errors";
import { bareHost, isInNetworks, mayConnect } from "@/lib/base/http/address-guard";
import type { Services } from "@/lib/base/process/services";
import { createEndpointSchema, type UrlCheck } from "./schemas";

const LOOKUP_PATIENCE_MS = 2 * SECOND;
const HOW_TO_LIFT = "To send to a private address, list its network in POSTERN_ALLOWED_NETWORKS.";

/** A name that does not resolve yet is no fault of the URL: the ping reports it. */
async function addressesOf({ outbound }: Services, host: string): Promise<string[]> {
  if (isIP(host)) return [host];
  const found = await Promise.race([
    outbound.resolver(host).catch(() => []),
    sleep(LOOKUP_PATIENCE_MS, [], { ref: false }),
  ]);
  return found.map(({ address }) => address);
}

/** Postern has more names than it knows of, but the id of one of its sources gives any of them away. */
async function isOwnIngestUrl({ config, db }: Services, url: URL): Promise<boolean> {
  const path = unescape(url.pathname);
  const isOwnOrigin = [config.publicUrl, config.listenUrl].includes(url.origin);
  if (isOwnOrigin && /^\/+ingest(\/|$)/i.test(path)) return true;
  const sourceId = /\/ingest\/+(src_[0-9A-Z]{26})/.exec(path)?.[1];
  return sourceId !== undefined && (await db.source.count({ where: { id: sourceId } })) > 0;
}

async function problemWith(services: Services, url: URL | null): Promise<string | undefined> {
  if (!url || !/^https?:$/.test(url.protocol))
    return "Use a whole https URL, such as https://example.com/webhooks.";
  if (url.username || url.password)
    return "Take the credentials out of the URL, and send them in headers instead.";
  if (await isOwnIngestUrl(services, url))
    return "This is Postern's own ingest URL. Use your receiver's URL.";

  const { allowedNetworks, publicUrl } = services.config;
  const host = bareHost(url.hostname);
  const addresses = await addressesOf(services, host);
  if (addresses.some((address) => isInNetworks(address, allowedNetworks))) return undefined;
  if (url.protocol !== "https:") return `Use https. ${HOW_TO_LIFT}`;
  if (isIP(host)) return `Use a host name rather than an IP address. ${HOW_TO_LIFT}`;
  if (`.${host}`.endsWith(`.${bareHost(new URL(publicUrl).hostname)}`))
    return `Use a host other than Postern's own or a name under it. ${HOW_TO_LIFT}`;
  if (
    addresses.length > 0 &&
    !addresses.some((address) => mayConnect(address, url.protocol, allowedNetworks))
  ) {
    return `This host name leads to an address that is not public. ${HOW_TO_LIFT}`;
  }
  return undefined;
}

/** An early, clear refusal. What protects the network is the guard on each connection. */
export async function checkUrl(services: Services, text: string, path = "url"): Promise<string> {
  const problem = await problemWith(services, URL.parse(text));
  if (problem) throw invalidField(path, problem);
  return new URL(text).href;
}

export async function urlProblemsIn(services: Services, body: unknown): Promise<FieldProblem[]> {
  const { data } = createEndpointSchema.pick({ url: true }).loose().safeParse(body);
  const message = data && (await problemWith(services, URL.parse(data.url)));
  return message ? [{ path: "url", message }] : [];
}

export async function checkUrls(services: Services, urls: string[]): Promise<UrlCheck> {
  const problems = await Promise.all(urls.map((url) => problemWith(services, URL.parse(url))));
  return { problems: problems.map((problem) => problem ?? null) };
}
