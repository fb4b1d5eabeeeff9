import type { IncomingHttpHeaders } from "node:http";
import { Dispatcher } from "undici";
import { PosternError } from "@/lib/base/errors";
import type { Answer } from "./answer";
import type { AttemptError } from "./attempt-errors";
import { classifyFailure } from "./classify-failure";
import { stoodStillSince } from "./standstill";

const EXCERPT_BYTES = 2048;
/** A short answer is read to its end so that the connection can be used again. A longer one is cut off. */
const DRAIN_BYTES = 64 * 1024;
/** Just after a standstill, a request may be put on a kept connection whose closing has not been noticed yet. */
const AFTER_STANDSTILL_MS = 100;

/** Follows one request under one deadline for all of it: look-up, connection, sending and answer. */
export class Exchange implements Dispatcher.DispatchHandler {
  private readonly startedAt = performance.now();
  private readonly deadline: NodeJS.Timeout;
  private controller: Dispatcher.DispatchController | undefined;
  private httpStatus: number | null = null;
  private headers: Record<string, string> | null = null;
  private readonly chunks: Buffer[] = [];
  private bytesRead = 0;
  private settled = false;

  constructor(
    private readonly timeoutMs: number,
    private readonly resolve: (answer: Answer) => void,
    private readonly reject: (ownFault: Error) => void,
  ) {
    this.deadline = setTimeout(() => this.onDeadline(), timeoutMs);
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    this.controller = controller;
    if (this.settled) this.abort();
  }

  onResponseStart(
    _controller: Dispatcher.DispatchController,
    status: number,
    headers: IncomingHttpHeaders,
  ): void {
    if (status < 200) return;
    this.httpStatus = status;
    for (const name in headers) {
      const value = headers[name];
      if (Array.isArray(value)) headers[name] = value.join(", ");
    }
    this.headers = headers as Record<string, string>;
  }

  onResponseData(_controller: Dispatcher.DispatchController, chunk: Buffer): void {
    if (this.bytesRead < EXCERPT_BYTES) this.chunks.push(chunk);
    this.bytesRead += chunk.length;
    if (this.bytesRead <= DRAIN_BYTES) return;
    this.settle(null);
    this.abort();
  }

  onResponseEnd(): void {
    this.settle(null);
  }

  onResponseError(_controller: Dispatcher.DispatchController, error: Error): void {
    const failure = classifyFailure(error) ?? error;
    this.settle(failure === "connection_reset" ? this.unlessStoodStill(failure) : failure);
  }

  private onDeadline(): void {
    this.settle(this.unlessStoodStill("timeout"));
    this.abort();
  }

  private unlessStoodStill(failure: AttemptError): AttemptError | Error {
    return stoodStillSince(this.startedAt - AFTER_STANDSTILL_MS)
      ? new PosternError("unavailable", "Postern stood still during its request to the receiver. Try again.")
      : failure;
  }

  private abort(): void {
    this.controller?.abort(new Error("Postern ended the request."));
  }

  /** Once a status has arrived it is the answer, whatever becomes of the body. */
  private settle(failure: AttemptError | Error | null): void {
    if (this.settled) return;
    this.settled = true;
    clearTimeout(this.deadline);
    const answered = this.httpStatus !== null;
    if (!answered && failure instanceof Error) return this.reject(failure);
    this.resolve({
      httpStatus: this.httpStatus,
      error: answered || failure instanceof Error ? null : failure,
      headers: this.headers,
      excerpt: answered ? Buffer.concat(this.chunks, Math.min(this.bytesRead, EXCERPT_BYTES)) : null,
      durationMs: Math.round(performance.now() - this.startedAt),
    });
  }
}
