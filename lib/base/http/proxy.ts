import http from "node:http";
import https from "node:https";
import { isIP, type Socket } from "node:net";
import { unescape } from "node:querystring";
import { setTimeout as sleep } from "node:timers/promises";
import ipaddr from "ipaddr.js";
import { SECOND } from "@/lib/base/clock";
import type { ProxySettings } from "@/lib/base/config/settings";
import { bareHost, isInNetworks } from "./address-guard";
import { diagnose, type AttemptError } from "./attempt-errors";

export const CONNECT_TIMEOUT_MS = 10 * SECOND;
/** Less than a first attempt has, so that a proxy behind a silent firewall is named and the receiver is not blamed. */
const REACH_PROXY_MS = 2 * SECOND;
const NEXT_ADDRESS_AFTER_MS = SECOND / 4;
const MAX_ADDRESSES = 4;

type ProxyFailure = Extract<AttemptError, `proxy_${string}`>;

/** Its message holds nothing of the proxy's URL or of its answer, either of which may have the password. */
function proxyError(proxyFailure: ProxyFailure, code?: string): Error {
  return Object.assign(new Error(diagnose(null, proxyFailure).explanation), { proxyFailure, code });
}

export function proxyFailureOf(error: unknown): ProxyFailure | undefined {
  return (error as { proxyFailure?: ProxyFailure } | undefined)?.proxyFailure;
}

function failureOfStatus(status: number): ProxyFailure {
  // Some proxies answer a wrong password with 401.
  if (status === 407 || status === 401) return "proxy_unauthorized";
  return status >= 500 ? "proxy_no_route" : "proxy_refused";
}

/** `NO_PROXY` has no standard and other programs read it too, so an entry that means nothing here matches nothing. */
function matches(entry: string, host: string, port: number): boolean {
  if (entry === "*") return true;
  if (ipaddr.isValidCIDR(entry)) return isIP(host) !== 0 && isInNetworks(host, [ipaddr.parseCIDR(entry)]);
  const [, name = entry, onlyPort] = /^(\[.*\]|[^:]*):(\d+)$/.exec(entry) ?? [];
  if (onlyPort && Number(onlyPort) !== port) return false;
  const listed = bareHost(name).replace(/^\*?\./, "");
  if (!isIP(host)) return `.${host}`.endsWith(`.${listed}`);
  return isIP(listed) !== 0 && ipaddr.process(listed).toString() === ipaddr.process(host).toString();
}

export function isExempt({ noProxy }: ProxySettings, hostname: string, port: number): boolean {
  return noProxy.some((entry) => matches(entry, bareHost(hostname), port));
}

function askForTunnel(proxyUrl: string, host: string, port: number, signal: AbortSignal): Promise<Socket> {
  const proxy = new URL(proxyUrl);
  const proxyHost = bareHost(proxy.hostname);
  const target = `${isIP(host) === 6 ? `[${host}]` : host}:${port}`;
  const login = Buffer.from(unescape(`${proxy.username}:${proxy.password}`)).toString("base64");
  return new Promise((resolve, reject) => {
    const request = (proxy.protocol === "https:" ? https : http).request({
      host: proxyHost,
      port: proxy.port,
      // Node would take the name for the proxy's certificate from the Host header.
      servername: isIP(proxyHost) ? "" : proxyHost,
      method: "CONNECT",
      path: target,
      headers: { host: target, ...(proxy.username && { "proxy-authorization": `Basic ${login}` }) },
      agent: false,
      timeout: REACH_PROXY_MS,
      signal,
    });
    request.on("timeout", () => request.socket?.connecting && request.destroy());
    request.on("error", ({ code }: NodeJS.ErrnoException) =>
      reject(proxyError(signal.aborted ? "proxy_no_route" : "proxy_unreachable", code)),
    );
    request.on("connect", ({ statusCode = 0 }, socket) => {
      if (statusCode >= 200 && statusCode < 300) return resolve(socket.setTimeout(0).setNoDelay(true));
      socket.destroy();
      reject(proxyError(failureOfStatus(statusCode)));
    });
    request.end();
  });
}

/** A connection through the proxy to one of `hosts`, which are tried in order with a head start each, as a socket does. */
export async function openTunnel({ url }: ProxySettings, hosts: string[], port: number): Promise<Socket> {
  const ending = new AbortController();
  const { signal } = ending;
  const deadline = setTimeout(() => ending.abort(), CONNECT_TIMEOUT_MS).unref();
  const tunnels = hosts.slice(0, MAX_ADDRESSES).map(async (host, place) => {
    if (place > 0) await sleep(place * NEXT_ADDRESS_AFTER_MS, undefined, { signal });
    return askForTunnel(url, host, port, signal);
  });
  try {
    return await Promise.any(tunnels);
  } catch (error) {
    throw (error as AggregateError).errors[0];
  } finally {
    clearTimeout(deadline);
    ending.abort();
  }
}
