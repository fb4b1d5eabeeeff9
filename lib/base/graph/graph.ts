import { createHmac } from "node:crypto";
import type { Readable } from "node:stream";
import { request, type Dispatcher } from "undici";
import { z } from "zod";
import type { Settings } from "@/lib/base/config/settings";
import { PosternError } from "@/lib/base/errors";
import { answerError, graphFailureOf, networkError } from "./failures";

const PAGE_SIZE = "100";
const MAX_PAGES = 100;
const MAX_REDIRECTS = 3;
const FILE_ORIGIN = /^https:\/\/([\w-]+\.)+(fbsbx\.com|facebook\.com|fbcdn\.net|whatsapp\.net)$/;

/** Segments, such as `[wabaId, "phone_numbers"]`, so that an id can never add one of its own. */
type Path = string[];
type Query = Record<string, string>;

export const successSchema = z.object({ success: z.literal(true) });

const pagingSchema = z
  .object({ next: z.string().optional(), cursors: z.object({ after: z.string().optional() }).optional() })
  .optional();

export interface Download {
  body: Readable;
  /** In bytes, if Meta says. */
  size: number | undefined;
}

function fail(error: Error): never {
  throw networkError(error);
}

async function jsonOf({ body }: Dispatcher.ResponseData): Promise<unknown> {
  const text = await body.text().catch(fail);
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Meta's Graph API under one access token. Every failure is a `meta_error`, and nothing is tried twice. */
export class Graph {
  constructor(
    private readonly dispatcher: Dispatcher,
    private readonly settings: Settings["graph"],
    private readonly accessToken: string,
    private readonly appSecret: string,
    /** Told whenever an answer shows whether Meta accepts the token. It must not reject. */
    private readonly onVerdict?: (isAccepted: boolean) => Promise<void>,
  ) {}

  get<Answer>(path: Path, schema: z.ZodType<Answer>, query: Query = {}): Promise<Answer> {
    return this.call("GET", this.urlOf(path, query), schema);
  }

  /** A `body` that is a string is sent as it is. */
  post<Answer>(path: Path, schema: z.ZodType<Answer>, body?: object | string): Promise<Answer> {
    const text = typeof body === "object" ? JSON.stringify(body) : body;
    return this.call("POST", this.urlOf(path, {}), schema, text);
  }

  /** Every page. It goes by cursor, since following `paging.next` would send the token wherever that points. */
  async list<Item>(path: Path, item: z.ZodType<Item>, query: Query = {}): Promise<Item[]> {
    const pageSchema = z.object({ data: z.array(item), paging: pagingSchema });
    const items: Item[] = [];
    let after: string | undefined;
    for (let page = 0; page < MAX_PAGES; page++) {
      const pageQuery = { ...query, limit: PAGE_SIZE, ...(after && { after }) };
      const { data, paging } = await this.get(path, pageSchema, pageQuery);
      items.push(...data);
      after = paging?.next && paging.cursors?.after;
      if (!after) return items;
    }
    throw new PosternError("meta_error", `Meta's list did not end after ${MAX_PAGES} pages.`);
  }

  /** Streams a file from a URL that Meta gave. The caller must read or destroy `body`. */
  async download(address: string, redirectsLeft = MAX_REDIRECTS): Promise<Download> {
    const url = URL.parse(address);
    if (!url || !(FILE_ORIGIN.test(url.origin) || url.origin === new URL(this.settings.url).origin))
      throw new PosternError(
        "meta_error",
        "The file's address is not one of Meta's, so the token was not sent to it.",
      );
    const { timeoutMs } = this.settings;
    const response = await request(url, {
      dispatcher: this.dispatcher,
      headers: this.headers(),
      headersTimeout: timeoutMs,
      bodyTimeout: timeoutMs,
    }).catch(fail);
    const { statusCode, headers, body } = response;
    const next =
      statusCode >= 300 && statusCode < 400 && headers.location && URL.parse(String(headers.location), url);
    if (next && redirectsLeft > 0) {
      await body.dump();
      return this.download(next.href, redirectsLeft - 1);
    }
    if (statusCode !== 200) throw answerError(statusCode, await jsonOf(response), this.accessToken);
    return { body, size: Number(headers["content-length"]) || undefined };
  }

  private headers(): Record<string, string> {
    return { authorization: `Bearer ${this.accessToken}`, "user-agent": "Postern" };
  }

  private urlOf(path: Path, query: Query): URL {
    // A URL resolves `..` however it is escaped.
    if (path.some((segment) => /^\.{0,2}$/.test(segment)))
      throw new PosternError("not_found", "This is not an id of Meta's.");
    const url = new URL(`${this.settings.url}/${path.map(encodeURIComponent).join("/")}`);
    // An app with "Require app secret" on refuses every call without it.
    const appsecret_proof = createHmac("sha256", this.appSecret).update(this.accessToken).digest("hex");
    url.search = new URLSearchParams({ ...query, appsecret_proof }).toString();
    return url;
  }

  private async call<Answer>(
    method: "GET" | "POST",
    url: URL,
    schema: z.ZodType<Answer>,
    body?: string,
  ): Promise<Answer> {
    const response = await request(url, {
      dispatcher: this.dispatcher,
      method,
      body,
      headers: { ...this.headers(), ...(body && { "content-type": "application/json" }) },
      signal: AbortSignal.timeout(this.settings.timeoutMs),
    }).catch(fail);
    const json = await jsonOf(response);
    const answer = schema.safeParse(json);
    if (response.statusCode === 200 && answer.success) {
      await this.onVerdict?.(true);
      return answer.data;
    }
    const error = answerError(response.statusCode, json, this.accessToken);
    if (graphFailureOf(error)?.reason === "token_expired") await this.onVerdict?.(false);
    throw error;
  }
}
