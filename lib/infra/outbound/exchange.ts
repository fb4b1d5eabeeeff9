import type { IncomingHttpHeaders } from "node:http";
import type { Dispatcher } from "undici";
import type { Answer } from "@/lib/core/answer";
import type { AttemptError } from "@/lib/core/attempt-errors";
import { classifyFailure } from "./classify-failure";

export const EXCERPT_BYTES = 2048;
/** A short answer is read to its end so that the connection can be used again. A longer one is cut off. */
const DRAIN_BYTES = 64 * 1024;
/** A deadline that fires this late shows that the process was frozen, and says nothing of the receiver. */
const FROZEN_MS = 2000;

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
    this.headers = Object.fromEntries(
      Object.entries(headers).map(([name, value = ""]) => [
        name,
        Array.isArray(value) ? value.join(", ") : value,
      ]),
    );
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
    this.settle(classifyFailure(error) ?? error);
  }

  private onDeadline(): void {
    const frozen = performance.now() - this.startedAt > this.timeoutMs + FROZEN_MS;
    this.settle(frozen ? new Error("The process stood still during a request.") : "timeout");
    this.abort();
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
