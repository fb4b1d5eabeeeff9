import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { request } from "undici";
import { SECOND } from "@/lib/base/clock";
import { META_SIGNATURE_HEADER, signAsMeta } from "@/lib/base/signing/meta-signature";
import { splitBody } from "@/lib/whatsapp/split-body";
import { printable, type Output } from "./system/print";

const DEADLINE_MS = 30 * SECOND;

const REFUSALS: Record<number, string> = {
  400: "The body was refused: it may be nested over 100 levels deep.",
  401: "The signature was refused: --secret must be the source's app secret.",
  404: "No source has this ingest URL: copy it from the source's page.",
  413: "The body is over 4 MiB.",
  503: "Postern cannot store events just now: try again.",
};
const UNREADABLE: Record<string, string> = {
  ENOENT: "There is no such file.",
  EISDIR: "This is a folder: name the files in it.",
  EACCES: "This user may not read the file.",
};

interface IngestTarget {
  url: string;
  secret: string;
}

interface SendResult {
  http_status: number | null;
  error: string | null;
  warning?: string;
}

/** Posts the bytes unchanged, signed the way Meta signs them. */
async function sendBody({ url, secret }: IngestTarget, body: Buffer | string): Promise<SendResult> {
  try {
    const response = await request(url, {
      method: "POST",
      headers: { "content-type": "application/json", [META_SIGNATURE_HEADER]: signAsMeta(secret, body) },
      body,
      signal: AbortSignal.timeout(DEADLINE_MS),
    });
    await response.body.dump();
    const status = response.statusCode;
    const refusal = REFUSALS[status] ?? "Only 200 means stored: check that --url is a source's ingest URL.";
    return { http_status: status, error: status === 200 ? null : refusal };
  } catch (error) {
    const { message, code } = error as NodeJS.ErrnoException;
    return { http_status: null, error: `No answer from ${new URL(url).host} (${message || code}).` };
  }
}

function warningFor(body: Buffer): string | undefined {
  return splitBody(body, new Date()).parsed
    ? undefined
    : "It is not JSON, so it is kept as one meta.unparsed event and no message comes of it.";
}

/** The file `-` is standard input. */
async function sendFile(target: IngestTarget, file: string): Promise<SendResult> {
  try {
    const body = await (file === "-" ? buffer(process.stdin) : readFile(file));
    const result = await sendBody(target, body);
    return result.error === null ? { ...result, warning: warningFor(body) } : result;
  } catch (error) {
    const { message, code = "" } = error as NodeJS.ErrnoException;
    return { http_status: null, error: UNREADABLE[code] ?? message };
  }
}

function describe(file: string, { http_status: status, error, warning }: SendResult): string {
  if (error === null) return `stored  ${file}${warning ? `: ${warning}` : ""}`;
  return `failed  ${file}: ${status === null ? "" : `HTTP ${status}. `}${error}`;
}

export async function sendCommand(files: string[], options: IngestTarget & Output): Promise<void> {
  let stored = 0;
  for (const file of files) {
    const result = await sendFile(options, file);
    if (result.error === null) stored++;
    console.log(printable(options.json ? JSON.stringify({ file, ...result }) : describe(file, result)));
  }
  if (!options.json && files.length > 1) console.log(`${stored} of ${files.length} stored.`);
  if (stored < files.length) process.exitCode = 1;
}
