import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { SignatureCheck } from "@/lib/base/signing/timestamped-signature";
import { checkSignature, type Signed } from "./check-signature";

/** An envelope holds Meta's POST of up to 4 MiB twice: as `raw` and, at worst, as `data`. */
const LARGEST_BODY_BYTES = 16 * 1024 * 1024;

export type Answer = number | "hang";

export interface Arrival extends Signed {
  /** The body's fields, or none if it is not a JSON object. */
  event: Record<string, unknown>;
  signature: SignatureCheck | "unchecked";
  attempt: number | undefined;
  answer: Answer;
}

export interface SinkOptions {
  /** Read at each request, so more can be added. While there are none, signatures are not checked. */
  secrets: readonly string[];
  /** How to answer an event. The verify ping is always answered, so that a failing endpoint can be set up. */
  answerTo(event: Arrival["event"]): Answer;
  onArrival?(arrival: Arrival): void;
}

async function readBody(request: IncomingMessage): Promise<Buffer | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    if (size > LARGEST_BODY_BYTES) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function readEvent(body: Buffer): Arrival["event"] {
  try {
    return Object(JSON.parse(body.toString()));
  } catch {
    return {};
  }
}

function reply(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { "Content-Type": "text/plain; charset=utf-8" }).end(text);
}

async function receive(
  options: SinkOptions,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  // The meta format is verified by Meta's handshake. A sink takes any verify token.
  const handshake = URL.parse(request.url ?? "", "http://sink")?.searchParams.get("hub.challenge");
  if (request.method === "GET" && handshake) return reply(response, 200, handshake);
  if (request.method !== "POST")
    return reply(response, 405, "This is postern sink. It takes POSTs from Postern.");
  const body = await readBody(request);
  if (!body) return reply(response.setHeader("Connection", "close"), 413, "The body is over 16 MiB.");

  const signed = { body, headers: request.headers, receivedAt: new Date() };
  const signature = checkSignature(signed, options.secrets);
  const accepted = signature === "valid" || signature === "unchecked";
  const event = readEvent(body);
  const challenge = event.type === "webhook.verify" && typeof event.challenge === "string" && event.challenge;
  const answer = !accepted ? 401 : challenge ? 200 : options.answerTo(event);
  const attempt = Number(request.headers["x-whabuzz-attempt"]) || undefined;
  options.onArrival?.({ ...signed, event, signature, attempt, answer });

  if (answer === "hang") return;
  if (!accepted)
    return reply(response, answer, `Signature ${signature}: give postern sink this endpoint's secret.`);
  reply(response, answer, challenge || (answer < 300 ? "ok" : "This receiver was told to fail."));
}

/** A receiver for trying Postern out. */
export function createSink(options: SinkOptions): Server {
  return createServer((request, response) => {
    receive(options, request, response).catch(() => response.destroy());
  });
}
