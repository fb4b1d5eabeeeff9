import type { WebSocket } from "ws";
import type { Context } from "@/lib/access/context";
import { authenticate, type Credential } from "@/lib/access/sign-in/authenticate";
import { after, MINUTE, SECOND } from "@/lib/base/clock";
import { PosternError } from "@/lib/base/errors";
import type { Services } from "@/lib/base/process/services";
import { repeat, type Repeating } from "@/lib/base/repeat";
import { lastSeqOf } from "@/lib/log/store/head";
import { checkSince } from "@/lib/log/store/retention-window";
import { streamEnvelopes, type Position } from "./feed";
import { CLOSE_CODES } from "./schemas";

const CHECK_ACCESS_EVERY_MS = SECOND;
const PING_EVERY_MS = 15 * SECOND;
/** A reader that has stopped cannot answer a ping either, so this is how long it may pause. */
const MAX_UNANSWERED_PINGS = (10 * MINUTE) / PING_EVERY_MS;

/** The `seq` after which a stream begins. Without `since` that is the end of the log. */
export async function startingSeq(context: Context, since: number | undefined): Promise<number> {
  if (since === undefined) return lastSeqOf(context.db, context.workspaceId);
  await checkSince(context, since);
  return since;
}

/** Resolves when the system has taken the last frame, so a reader that stops holds back the next batch. */
function sendBatch(socket: WebSocket, frames: Buffer[]): Promise<unknown> {
  return Promise.all(
    frames.map((frame) => new Promise((resolve) => socket.send(frame, { binary: false }, resolve))),
  );
}

interface Watched {
  credential: Credential;
  pingAt: Date;
  unanswered: number;
}

/** Pings a process's readers, and closes those whose access has ended. */
class Watch {
  private readonly readers = new Map<WebSocket, Watched>();
  private checks: Repeating | undefined;

  constructor(private readonly services: Services) {}

  add(socket: WebSocket, credential: Credential): void {
    const reader = { credential, pingAt: after(this.services.clock.now(), PING_EVERY_MS), unanswered: 0 };
    this.readers.set(socket, reader);
    socket.on("pong", () => (reader.unanswered = 0));
    socket.once("close", () => {
      this.readers.delete(socket);
      if (this.readers.size > 0) return;
      void this.checks?.stop();
      this.checks = undefined;
    });
    this.checks ??= repeat(
      CHECK_ACCESS_EVERY_MS,
      () => this.check(),
      (err) => this.services.log.warn({ err }, "Streams could not be checked"),
    );
  }

  /** Each credential is judged once. They are judged in one tick, in which Prisma makes one query of all keys. */
  private async check(): Promise<void> {
    const now = this.services.clock.now();
    const verdicts = new Map<string, Promise<unknown>>();
    await Promise.all(
      [...this.readers].map(async ([socket, reader]) => {
        if (now >= reader.pingAt) {
          if (++reader.unanswered > MAX_UNANSWERED_PINGS) return socket.terminate();
          reader.pingAt = after(now, PING_EVERY_MS);
          socket.ping();
        }
        const key = JSON.stringify(reader.credential);
        const verdict = verdicts.get(key) ?? authenticate(this.services, reader.credential, "read");
        verdicts.set(key, verdict);
        await verdict.catch((error: unknown) => {
          if (error instanceof PosternError) socket.close(CLOSE_CODES.accessEnded, error.message);
        });
      }),
    );
  }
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
  const pinned = { ...credential, requestedWorkspaceId: context.workspaceId };
  context.shared("stream watch", (own) => new Watch(own)).add(socket, pinned);
  try {
    for await (const frames of streamEnvelopes(context, position, closed.signal)) {
      if (socket.readyState !== socket.OPEN) return;
      await sendBatch(socket, frames);
    }
  } catch (err) {
    if (err instanceof PosternError) return socket.close(CLOSE_CODES.fellBehind, err.message);
    context.log.error({ err }, "A stream failed");
    socket.close(CLOSE_CODES.failed, "Postern failed. Connect again with since.");
  }
}
