import { request } from "undici";
import { printable } from "@/cli/system/print";
import { MINUTE } from "@/lib/base/clock";
import { readSettings } from "@/lib/base/config/settings";
import { StartupError } from "@/lib/base/errors";

export interface ApiOptions {
  url?: string;
  apiKey: string;
}

/** An error answer from the API. The status is 0 when there was no answer at all. */
export class ApiRefusal extends StartupError {
  constructor(
    message: string,
    readonly status: number,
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
    const { message } = JSON.parse(text).error;
    return new ApiRefusal(printable(message), status);
  } catch {
    return new ApiRefusal(`${origin} answered ${status}, and not as Postern does: check --url.`, status);
  }
}

export async function callApi<Answer>(
  options: ApiOptions,
  path: string,
  body?: object,
  method: "GET" | "POST" | "PATCH" = body ? "POST" : "GET",
): Promise<Answer> {
  const origin = originOf(options);
  const { status, text } = await request(origin + path, {
    method,
    headers: { authorization: `Bearer ${options.apiKey}`, "content-type": "application/json" },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(2 * MINUTE),
  })
    .then(async (response) => ({ status: response.statusCode, text: await response.body.text() }))
    .catch((error: unknown) => Promise.reject(noAnswer(origin, error)));
  if (status >= 300 || !text.startsWith("{")) throw refusalIn(origin, status, text);
  return JSON.parse(text) as Answer;
}
