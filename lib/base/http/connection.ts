import { subscribe } from "node:diagnostics_channel";
import { maxHeaderSize } from "node:http";
import type { Socket } from "node:net";
import type { DiagnosticsChannel } from "undici";

const INTERIM_START = /^HTTP\/1\.\d 1(?!01)\d\d/;
const AN_INTERIM_START = "HTTP/1.1 100";
const END_OF_HEAD = "\r\n\r\n";
const PEER_HAS_CLOSED = /^(EPIPE|ECONNRESET)$/;

type WriteCallback = (error?: NodeJS.ErrnoException | null) => void;

/** For each watched socket, what to do when a request is about to be written to it. */
const beforeRequest = new WeakMap<Socket, () => void>();
subscribe("undici:client:sendHeaders", (message) => {
  beforeRequest.get((message as DiagnosticsChannel.ClientSendHeadersMessage).socket)?.();
});

const whileIdle = new WeakSet<Error>();

/** Whether the error came on a kept connection before any answer, as when the receiver had just closed it as idle. */
export function isFromIdleConnection(error: Error): boolean {
  return whileIdle.has(error);
}

/** Drops the 1xx answers at the front. `isFinal` is false while more bytes are needed to tell what follows them. */
function pastInterimAnswers(bytes: Buffer): { rest: Buffer; isFinal: boolean } {
  const start = bytes.toString("latin1", 0, AN_INTERIM_START.length);
  if (!INTERIM_START.test(start + AN_INTERIM_START.slice(start.length)))
    return { rest: bytes, isFinal: true };
  const end = bytes.indexOf(END_OF_HEAD);
  return end === -1
    ? { rest: bytes, isFinal: bytes.length > maxHeaderSize }
    : pastInterimAnswers(bytes.subarray(end + END_OF_HEAD.length));
}

/**
 * A server that refuses a large body answers and closes without reading it. Node would destroy the socket at the failed
 * write, with the answer unread. Left unfinished, the write does no harm: reading gives the answer, and then the end.
 */
function readOnAfterFailedWrite(socket: Socket): void {
  const { _write: write, _writev: writev } = socket;
  const unlessPeerClosed =
    (done: WriteCallback): WriteCallback =>
    (error) => {
      if (!error || !PEER_HAS_CLOSED.test(error.code ?? "")) done(error);
    };
  socket._write = (chunk, encoding, done) => write.call(socket, chunk, encoding, unlessPeerClosed(done));
  socket._writev = (chunks, done) => writev?.call(socket, chunks, unlessPeerClosed(done));
}

/**
 * Prepares a socket that undici will send requests on, one at a time. HTTP lets a server send `100 Continue` unasked,
 * and undici hangs up on it, so interim answers are taken out before it sees them.
 */
export function watchConnection(socket: Socket): void {
  let requests = 0;
  let hasHeardBack = false;
  let awaitsFinalAnswer = false;
  let undecided: Buffer | undefined;
  beforeRequest.set(socket, () => {
    requests++;
    hasHeardBack = false;
    awaitsFinalAnswer = true;
  });

  const push = socket.push.bind(socket);
  socket.push = (chunk: Buffer | null) => {
    if (!awaitsFinalAnswer || chunk === null) return push(chunk);
    hasHeardBack = true;
    const { rest, isFinal } = pastInterimAnswers(undecided ? Buffer.concat([undecided, chunk]) : chunk);
    awaitsFinalAnswer = !isFinal;
    undecided = isFinal ? undefined : rest;
    return isFinal ? push(rest) : true;
  };

  socket.prependListener("error", (error) => requests > 1 && !hasHeardBack && whileIdle.add(error));
  readOnAfterFailedWrite(socket);
}
