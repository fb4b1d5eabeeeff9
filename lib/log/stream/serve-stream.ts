import type { WebSocket } from "ws";
import type { Context } from "@/lib/access/context";
import { authenticate, type Credential } from "@/lib/access/sign-in/authenticate";
import { after, MINUTE, SECOND } from "@/lib/base/clock";
import { PosternError } from "@/lib/base/errors";
import { repeat } from "@/lib/base/repeat";
import { followLog, type Position } from "./follow-log";
import { CLOSE_CODES } from "./schemas";

const CHECK_ACCESS_EVERY_MS = SECOND;
const PING_EVERY_MS = 15 * SECOND;
/** A reader that has stopped cannot answer a ping either, so this is how long it may pause. */
const MAX_UNANSWERED_PINGS = (10 * MINUTE) / PING_EVERY_MS;

/** Resolves when the system has taken the last frame, so a reader that stops holds back the next batch. */
function sendBatch(socket: WebSocket, envelopes: Uint8Array[][]): Promise<unknown> {
  return Promise.all(
    envelopes.map(
      (parts) => new Promise((resolve) => socket.send(Buffer.concat(parts), { binary: false }, resolve)),
    ),
  );
}

/** Pings the reader and checks its access until `signal` is aborted. */
function supervise(context: Context, credential: Credential, socket: WebSocket, signal: AbortSignal): void {
  const { clock } = context;
  let pingAt = after(clock.now(), PING_EVERY_MS);
  let unanswered = 0;
  socket.on("pong", () => (unanswered = 0));

  const checks = repeat(
    CHECK_ACCESS_EVERY_MS,
    async () => {
      if (clock.now() >= pingAt) {
        if (++unanswered > MAX_UNANSWERED_PINGS) return socket.terminate();
        pingAt = after(clock.now(), PING_EVERY_MS);
        socket.ping();
      }
      await authenticate(context, credential, "read");
    },
    (error) => {
      if (error instanceof PosternError) socket.close(CLOSE_CODES.accessEnded, error.message);
    },
  );
  signal.addEventListener("abort", () => void checks.stop());
}

/** Sends the log down an open WebSocket until either side closes it. */
export async function serveStream(
  context: Context,
  credential: Credential,
  socket: WebSocket,
  position: Position,
): Promise<void> {
  const closed = new AbortController();
  socket.once("close", () => closed.abort());
  socket.on("error", (err) => context.log.debug({ err }, "A stream's reader broke the protocol"));
  // A login that named no workspace would otherwise pass on the strength of another membership.
  const pinned =
    credential.type === "login" ? { ...credential, requestedWorkspaceId: context.workspaceId } : credential;
  supervise(context, pinned, socket, closed.signal);
  try {
    for await (const envelopes of followLog(context, position, closed.signal)) {
      if (socket.readyState !== socket.OPEN) return;
      await sendBatch(socket, envelopes);
    }
  } catch (err) {
    if (err instanceof PosternError) return socket.close(CLOSE_CODES.fellBehind, err.message);
    context.log.error({ err }, "A stream failed");
    socket.close(CLOSE_CODES.failed, "Postern failed. Connect again with since.");
  }
}
