import { resolve } from "node:path";
import ipaddr from "ipaddr.js";
import { z } from "zod";
import { DAY, parseDuration } from "@/lib/base/clock";
import { StartupError } from "@/lib/base/errors";

export type Environment = Record<string, string | undefined>;
export type Network = [address: ipaddr.IPv4 | ipaddr.IPv6, prefixLength: number];

/** A setting whose text `read` turns into a value, or into undefined when it is not `expected`. */
function setting<T>(expected: string, read: (text: string) => T | undefined): z.ZodType<T, string> {
  return z.string().transform((text, context) => {
    const value = read(text);
    if (value !== undefined) return value;
    context.addIssue({ code: "custom", message: `must be ${expected}` });
    return z.NEVER;
  });
}

function wholeNumber(min: number, max: number): z.ZodType<number, string> {
  return setting(`a whole number from ${min} to ${max}`, (text) =>
    /^\d+$/.test(text) && Number(text) >= min && Number(text) <= max ? Number(text) : undefined,
  );
}

function url(...protocols: string[]): z.ZodType<string, string> {
  return setting(`a URL that starts with ${protocols.map((name) => `${name}://`).join(" or ")}`, (text) =>
    protocols.includes(URL.parse(text)?.protocol.slice(0, -1) ?? "") ? text : undefined,
  );
}

function atLeast(length: number): z.ZodString {
  return z.string().min(length, `must have at least ${length} characters`);
}

function readList<T>(text: string, readItem: (item: string) => T | undefined): T[] | undefined {
  const items = text
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean)
    .map(readItem);
  return items.length > 0 && items.every((item) => item !== undefined) ? items : undefined;
}

function readDuration(text: string): number | undefined {
  const milliseconds = parseDuration(text);
  return milliseconds && milliseconds <= 365 * DAY ? milliseconds : undefined;
}

function readNetwork(text: string): Network | undefined {
  if (ipaddr.isValidCIDR(text)) return ipaddr.parseCIDR(text);
  if (ipaddr.IPv4.isValidFourPartDecimal(text)) return [ipaddr.parse(text), 32];
  return ipaddr.IPv6.isValid(text) ? [ipaddr.parse(text), 128] : undefined;
}

function isHost(text: string): boolean {
  return /^[\w.:-]+$/.test(text) && URL.canParse(`http://${text.includes(":") ? `[${text}]` : text}`);
}

function readOrigin(text: string): string | undefined {
  const address = URL.parse(text);
  return address && /^https?:$/.test(address.protocol) && address.href === `${address.origin}/`
    ? address.origin
    : undefined;
}

/** With nothing after the port, which is where the rest of a password with an unescaped `/`, `?` or `#` would land. */
function readProxyUrl(text: string): string | undefined {
  const address = URL.parse(text.includes("://") ? text : `http://${text}`);
  const isBare = address?.pathname === "/" && address.href.endsWith(`${address.host}/`);
  return isBare && /^https?:$/.test(address.protocol) ? address.href : undefined;
}

function readBucketUrl(text: string): Pick<BucketSettings, "name" | "prefix"> | undefined {
  const [, name, path = ""] = /^s3:\/\/([\w.-]{3,255})(\/[^?#\s]*)?$/i.exec(text) ?? [];
  const folders = path.split("/").filter(Boolean);
  if (!name || folders.some((folder) => /^\.+$/.test(folder))) return undefined;
  return { name, prefix: folders.map((folder) => `${folder}/`).join("") };
}

const duration = setting(
  "a duration above zero and up to a year, such as 250ms, 30s, 5m or 24h",
  readDuration,
);

const variables = z.object({
  PORT: wholeNumber(1, 65535).prefault("3000"),
  POSTERN_HOST: z.string().refine(isHost, "must be an IP address or a host name").default("127.0.0.1"),
  POSTERN_PUBLIC_URL: setting(
    "an address with no path, such as https://postern.example.com",
    readOrigin,
  ).optional(),
  POSTERN_DATA_DIR: z.string().default(".postern"),
  DATABASE_URL: url("postgresql", "postgres").optional(),
  REDIS_URL: url("redis", "rediss").optional(),
  POSTERN_SECRET_KEY: atLeast(32).optional(),
  POSTERN_PREVIOUS_SECRET_KEY: atLeast(32).optional(),
  SMTP_URL: url("smtp", "smtps").optional(),
  POSTERN_MAIL_FROM: z
    .string()
    .regex(/^[^\r\n]*\S@\S[^\r\n]*$/, "must be an email address, with or without a name")
    .optional(),
  POSTERN_ALLOWED_NETWORKS: setting("a list of networks, such as 127.0.0.0/8,10.1.0.0/16", (text) =>
    readList(text, readNetwork),
  ).default([]),
  POSTERN_TRUSTED_PROXIES: setting("a list of networks, such as 127.0.0.1,10.1.0.0/16", (text) =>
    readList(text, readNetwork),
  ).default([]),
  POSTERN_OUTBOUND_PROXY: setting(
    "an HTTP proxy's URL, such as http://user:password@proxy:3128, with any / ? or # in the password percent-encoded",
    readProxyUrl,
  ).optional(),
  NO_PROXY: z.string().optional(),
  POSTERN_MEDIA_URL: setting("a bucket's address, such as s3://bucket/prefix", readBucketUrl).optional(),
  // Other programs read these too, so they are checked only when there is a bucket.
  AWS_REGION: z.string().optional(),
  AWS_ENDPOINT_URL: z.string().optional(),
  AWS_ACCESS_KEY_ID: z.string().optional(),
  AWS_SECRET_ACCESS_KEY: z.string().optional(),
  POSTERN_MAX_ENDPOINTS: wholeNumber(1, 10_000).prefault("10"),
  POSTERN_API_RATE_LIMIT: wholeNumber(1, 1_000_000_000).prefault("6000"),
  POSTERN_GRAPH_URL: url("https", "http").prefault("https://graph.facebook.com/v25.0"),
  POSTERN_GRAPH_TIMEOUT: duration.prefault("15s"),
  POSTERN_RETRY_SCHEDULE: setting("a list of durations above zero, such as 30s,1m,5m", (text) =>
    readList(text, readDuration),
  ).prefault("30s,1m,2m,5m,10m,20m,40m,1h"),
  POSTERN_RETRY_HORIZON: duration.prefault("24h"),
  POSTERN_CIRCUIT_TICK: duration.prefault("1m"),
  POSTERN_ALERT_WINDOW: duration.prefault("15m"),
  POSTERN_METRICS_TOKEN: atLeast(16).optional(),
  OTEL_EXPORTER_OTLP_ENDPOINT: url("https", "http").optional(),
  OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: url("https", "http").optional(),
  OTEL_SDK_DISABLED: z.string().toLowerCase().optional(),
  POSTERN_ADMIN_EMAIL: z
    .string()
    .toLowerCase()
    .regex(/^[^\s@]+@[^\s@]+$/, "must be an email address")
    .optional(),
  POSTERN_ADMIN_PASSWORD: atLeast(8).optional(),
  POSTERN_API_KEY: atLeast(32).optional(),
  POSTERN_OIDC_ISSUER: url("https", "http").optional(),
  POSTERN_OIDC_CLIENT_ID: z.string().optional(),
  POSTERN_OIDC_CLIENT_SECRET: z.string().optional(),
  POSTERN_LOG_LEVEL: z
    .string()
    .toLowerCase()
    .pipe(z.enum(["debug", "info", "warn", "error", "silent"], "must be debug, info, warn, error or silent"))
    .prefault("info"),
});

type Variables = z.output<typeof variables>;

export interface RetryPolicy {
  /** Waits between attempts in milliseconds. The last one repeats. */
  waits: number[];
  horizonMs: number;
  circuitTickMs: number;
}

export interface ProxySettings {
  /** May hold a password. */
  url: string;
  noProxy: string[];
}

/** What is undefined here, AWS's client looks for in its own usual places, such as a profile or the machine's role. */
export interface BucketSettings {
  name: string;
  /** Empty, or with a slash at the end. */
  prefix: string;
  region: string | undefined;
  endpoint: string | undefined;
  credentials: { accessKeyId: string; secretAccessKey: string; sessionToken: string | undefined } | undefined;
}

export interface Settings {
  port: number;
  host: string;
  /** Where this machine reaches the port. */
  listenUrl: string;
  /** An origin, with no slash at the end. */
  publicUrl: string;
  dataDir: string;
  databaseUrl: string | undefined;
  redisUrl: string | undefined;
  secretKey: string | undefined;
  /** Held beside `secretKey` during a change of key. */
  previousSecretKey: string | undefined;
  smtpUrl: string | undefined;
  mailFrom: string | undefined;
  allowedNetworks: Network[];
  trustedProxies: Network[];
  proxy: ProxySettings | undefined;
  /** Where archived media go, in place of the data folder. */
  bucket: BucketSettings | undefined;
  maxEndpoints: number;
  apiRateLimit: number;
  /** `url` has the version, and no slash at the end. */
  graph: { url: string; timeoutMs: number };
  retry: RetryPolicy;
  alertWindowMs: number;
  metricsToken: string | undefined;
  /** Where spans are posted. Undefined while traces are off. */
  tracesUrl: string | undefined;
  firstOwner: { email: string | undefined; password: string | undefined; apiKey: string | undefined };
  oidc: { issuer: string; clientId: string; clientSecret: string } | undefined;
  logLevel: Variables["POSTERN_LOG_LEVEL"];
}

function requireTogether(values: Variables, names: (keyof Variables)[]): void {
  const given = names.find((name) => values[name] !== undefined);
  const missing = names.find((name) => values[name] === undefined);
  if (given && missing) throw new StartupError(`${missing} must be set, because ${given} is.`);
}

function bucketOf(values: Variables, environment: Environment): BucketSettings | undefined {
  if (!values.POSTERN_MEDIA_URL) return undefined;
  requireTogether(values, ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"]);
  const also = (name: string): string | undefined => environment[name]?.trim() || undefined;
  const endpoint = also("AWS_ENDPOINT_URL_S3") ?? values.AWS_ENDPOINT_URL;
  if (endpoint && !url("https", "http").safeParse(endpoint).success) {
    const name = also("AWS_ENDPOINT_URL_S3") ? "AWS_ENDPOINT_URL_S3" : "AWS_ENDPOINT_URL";
    throw new StartupError(`${name} must be a URL that starts with https:// or http://.`);
  }
  const { AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey } = values;
  const sessionToken = also("AWS_SESSION_TOKEN");
  return {
    ...values.POSTERN_MEDIA_URL,
    endpoint,
    // A server of one's own seldom has regions, but the client must sign for one.
    region: values.AWS_REGION ?? also("AWS_DEFAULT_REGION") ?? (endpoint && "us-east-1"),
    credentials: accessKeyId && secretAccessKey ? { accessKeyId, secretAccessKey, sessionToken } : undefined,
  };
}

function listenUrlOf(host: string, port: number): string {
  const reachable = host === "0.0.0.0" || host === "::" ? "127.0.0.1" : host;
  return new URL(`http://${reachable.includes(":") ? `[${reachable}]` : reachable}:${port}`).origin;
}

/** By OpenTelemetry's rules for these variables. */
function tracesUrlOf(values: Variables): string | undefined {
  if (values.OTEL_SDK_DISABLED === "true") return undefined;
  return (
    values.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT ??
    values.OTEL_EXPORTER_OTLP_ENDPOINT?.replace(/\/*$/, "/v1/traces")
  );
}

/** Messages never repeat a value, since many of them are secrets. */
export function readSettings(environment: Environment): Settings {
  const given = Object.keys(variables.shape).map((name) => [name, environment[name]?.trim() || undefined]);
  const result = variables.safeParse(Object.fromEntries(given));
  if (!result.success) {
    throw new StartupError(
      result.error.issues.map(({ path, message }) => `${String(path[0])} ${message}.`).join(" "),
    );
  }
  const values = result.data;
  requireTogether(values, ["POSTERN_ADMIN_EMAIL", "POSTERN_ADMIN_PASSWORD"]);
  if (values.POSTERN_PREVIOUS_SECRET_KEY)
    requireTogether(values, ["POSTERN_PREVIOUS_SECRET_KEY", "POSTERN_SECRET_KEY"]);
  requireTogether(values, ["POSTERN_OIDC_ISSUER", "POSTERN_OIDC_CLIENT_ID", "POSTERN_OIDC_CLIENT_SECRET"]);
  const listenUrl = listenUrlOf(values.POSTERN_HOST, values.PORT);
  const {
    POSTERN_OIDC_ISSUER: issuer,
    POSTERN_OIDC_CLIENT_ID: clientId,
    POSTERN_OIDC_CLIENT_SECRET: clientSecret,
    POSTERN_OUTBOUND_PROXY: proxyUrl,
    NO_PROXY: noProxy = environment.no_proxy,
  } = values;
  return {
    port: values.PORT,
    host: values.POSTERN_HOST,
    listenUrl,
    publicUrl: values.POSTERN_PUBLIC_URL ?? listenUrl,
    dataDir: resolve(values.POSTERN_DATA_DIR),
    databaseUrl: values.DATABASE_URL,
    redisUrl: values.REDIS_URL,
    secretKey: values.POSTERN_SECRET_KEY,
    previousSecretKey: values.POSTERN_PREVIOUS_SECRET_KEY,
    smtpUrl: values.SMTP_URL,
    mailFrom: values.POSTERN_MAIL_FROM,
    allowedNetworks: values.POSTERN_ALLOWED_NETWORKS,
    trustedProxies: values.POSTERN_TRUSTED_PROXIES,
    proxy: proxyUrl ? { url: proxyUrl, noProxy: noProxy?.match(/[^\s,;]+/g) ?? [] } : undefined,
    bucket: bucketOf(values, environment),
    maxEndpoints: values.POSTERN_MAX_ENDPOINTS,
    apiRateLimit: values.POSTERN_API_RATE_LIMIT,
    graph: { url: values.POSTERN_GRAPH_URL.replace(/\/+$/, ""), timeoutMs: values.POSTERN_GRAPH_TIMEOUT },
    retry: {
      waits: values.POSTERN_RETRY_SCHEDULE,
      horizonMs: values.POSTERN_RETRY_HORIZON,
      circuitTickMs: values.POSTERN_CIRCUIT_TICK,
    },
    alertWindowMs: values.POSTERN_ALERT_WINDOW,
    metricsToken: values.POSTERN_METRICS_TOKEN,
    tracesUrl: tracesUrlOf(values),
    firstOwner: {
      email: values.POSTERN_ADMIN_EMAIL,
      password: values.POSTERN_ADMIN_PASSWORD,
      apiKey: values.POSTERN_API_KEY,
    },
    oidc: issuer && clientId && clientSecret ? { issuer, clientId, clientSecret } : undefined,
    logLevel: values.POSTERN_LOG_LEVEL,
  };
}

export const SETTING_NAMES = Object.keys(variables.shape);

export function withoutSettings(environment: Environment): Environment {
  return Object.fromEntries(Object.entries(environment).filter(([name]) => !SETTING_NAMES.includes(name)));
}
