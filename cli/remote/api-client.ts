import { request } from "undici";
import { printable } from "@/cli/system/print";
import { MINUTE } from "@/lib/base/clock";
import { readSettings } from "@/lib/base/config/settings";
import { StartupError } from "@/lib/base/errors";
import { isUuid } from "@/lib/base/input";
import type { Page } from "@/lib/base/pages";

export interface ApiOptions {
  url?: string;
  apiKey: string;
  /** The id of the client to act in, if not in the key's own workspace. */
  workspace?: string;
}

/** An error answer from the API. The status is 0 when there was no answer at all. */
export class ApiRefusal extends StartupError {
  constructor(
    message: string,
    readonly status: number,
    readonly details: Record<string, unknown> = {},
  ) {
    super(message);
  }

  /** Whether the same call may succeed later. */
  get isTemporary(): boolean {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }
}

export function originOf({ url }: ApiOptions): string {
  return url ? new URL(url).origin : readSettings(process.env).listenUrl;
}

export function noAnswer(origin: string, error: unknown): ApiRefusal {
  const { message, code } = error as NodeJS.ErrnoException;
  return new ApiRefusal(
    `No answer from ${origin} (${message || code}): check --url and that Postern runs.`,
    0,
  );
}

export function refusalIn(origin: string, status: number, text: string): ApiRefusal {
  try {
    const { message, details } = JSON.parse(text).error;
    return new ApiRefusal(printable(message), status, details);
  } catch {
    return new ApiRefusal(`${origin} answered ${status}, and not as Postern does: check --url.`, status);
  }
}

export function credentialsOf({ apiKey, workspace }: ApiOptions): Record<string, string> {
  return { authorization: `Bearer ${apiKey}`, ...(workspace && { "postern-workspace": workspace }) };
}

export type Method = "GET" | "POST" | "PATCH" | "DELETE";

export async function callApi<Answer>(
  options: ApiOptions,
  path: string,
  body?: object,
  method: Method = body ? "POST" : "GET",
  headers: Record<string, string> = {},
): Promise<Answer> {
  const origin = originOf(options);
  const { status, text } = await request(origin + path, {
    method,
    headers: { ...credentialsOf(options), "content-type": "application/json", ...headers },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(2 * MINUTE),
  })
    .then(async (response) => ({ status: response.statusCode, text: await response.body.text() }))
    .catch((error: unknown) => Promise.reject(noAnswer(origin, error)));
  if (status >= 300 || !text.startsWith("{")) throw refusalIn(origin, status, text);
  return JSON.parse(text) as Answer;
}

/** An `external_id` comes first, since it may look like an id. */
export async function findClientId(options: ApiOptions, name: string): Promise<string> {
  const path = `/v1/clients?external_id=${encodeURIComponent(name)}`;
  const [client] = (await callApi<Page<{ id: string }>>(options, path)).data;
  if (client && !name.includes(",")) return client.id;
  if (isUuid(name.toLowerCase())) return name.toLowerCase();
  throw new StartupError(`No client has the id or external_id ${printable(name)}: check --client.`);
}
