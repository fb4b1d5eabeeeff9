import { createHmac } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { after, DAY, SECOND } from "@/lib/base/clock";
import { PosternError } from "@/lib/base/errors";
import type { Services } from "@/lib/base/process/services";

const KEY_LIFETIME_MS = DAY;
const HEARTBEAT_MS = 5 * SECOND;
const PRESUMED_DEAD_AFTER_MS = 20 * SECOND;
const LONGEST_WAIT_MS = 45 * SECOND;
const IDS = /\b[a-z]+_[0-9A-Z]{26}\b|\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b/g;

export interface KeyedRequest {
  /** Whose keys these are. Two owners may use the same one. */
  owner: string;
  key: string;
  /** The same for repeats of one request, and different for any other. */
  content: string;
  workspaceId: string | null;
  requestId: string;
}

export interface StoredAnswer {
  status: number;
  body: string;
}

interface Claim {
  id: string;
  requestId: string;
}

/** Keyed, because a request can hold a password or a phone number, and either can be guessed from a plain hash. */
function digest({ vault }: Services, text: string): string {
  return createHmac("sha256", vault.keyFor("idempotency")).update(text).digest("base64url");
}

/** It is sealed too, since the hash's own key outlives a change of key. Release 0.1.0 stored it bare. */
function fingerprintOf({ vault }: Services, { sealedFingerprint }: { sealedFingerprint: string }): string {
  return vault.tryOpen(sealedFingerprint) ?? sealedFingerprint;
}

/** Takes the key and gives nothing, or waits for whoever has it and gives their answer. */
async function claimOrAwait(
  services: Services,
  claim: Claim,
  request: KeyedRequest,
): Promise<StoredAnswer | undefined> {
  const { db, clock, vault } = services;
  const fingerprint = digest(services, request.content);
  const giveUpAt = performance.now() + LONGEST_WAIT_MS;
  for (let pause = 20; performance.now() < giveUpAt; pause = Math.min(2 * pause, 500)) {
    const now = clock.now();
    const first = await db.idempotentRequest.findUnique({ where: { id: claim.id } });
    if (!first) {
      const times = {
        aliveUntil: after(now, PRESUMED_DEAD_AFTER_MS),
        expiresAt: after(now, KEY_LIFETIME_MS),
      };
      const { count } = await db.idempotentRequest.createMany({
        data: {
          ...claim,
          ...times,
          sealedFingerprint: vault.seal(fingerprint),
          workspaceId: request.workspaceId,
          mentions: [],
        },
        skipDuplicates: true,
      });
      if (count === 1) return undefined;
    } else if (first.expiresAt <= now) {
      await db.idempotentRequest.deleteMany({ where: { id: first.id, requestId: first.requestId } });
    } else if (fingerprintOf(services, first) !== fingerprint) {
      throw new PosternError(
        "conflict",
        "This Idempotency-Key was used for a different request. Use a new key.",
        {
          reason: "different_request",
        },
      );
    } else if (first.status !== null) {
      if (first.sealedAnswer) return { status: first.status, body: vault.open(first.sealedAnswer) };
      throw new PosternError(
        "not_found",
        "This request was carried out, but its answer has been erased since.",
        {
          reason: "payload_expired",
          first_status: first.status,
        },
      );
    } else if (first.aliveUntil <= now) {
      throw new PosternError(
        "conflict",
        "The first request under this Idempotency-Key was cut off, so its outcome is unknown. Check whether it took effect, and if not, use a new key.",
        { reason: "outcome_unknown", first_request_id: first.requestId },
      );
    } else await sleep(pause);
  }
  throw new PosternError(
    "conflict",
    "The first request under this Idempotency-Key is still running. Try again.",
    {
      reason: "in_progress",
      retry_after_seconds: 5,
    },
  );
}

async function store({ db, vault }: Services, claim: Claim, { status, body }: StoredAnswer): Promise<void> {
  const { count } = await db.idempotentRequest.updateMany({
    where: { ...claim, erased: false },
    data: { status, sealedAnswer: vault.seal(body), mentions: [...new Set(body.match(IDS))] },
  });
  if (count === 0) await db.idempotentRequest.updateMany({ where: claim, data: { status } });
}

/**
 * Calls `run` at most once for a key, across processes and crashes, since the key is committed first. When
 * `run` has nothing to `keep`, because it did nothing, the key is free again.
 */
export async function runOnce<Result>(
  services: Services,
  request: KeyedRequest,
  run: () => Promise<{ result: Result; keep?: StoredAnswer }>,
): Promise<{ result: Result } | { replay: StoredAnswer }> {
  const { db, clock, log } = services;
  const claim = { id: digest(services, `${request.owner} ${request.key}`), requestId: request.requestId };
  const first = await claimOrAwait(services, claim, request);
  if (first) return { replay: first };

  // The caller is owed the answer even if it cannot be kept. A repeat is then told that the outcome is unknown.
  const warn = (err: unknown): void => log.warn({ err }, "An Idempotency-Key's record could not be updated");
  const heartbeat = setInterval(() => {
    const aliveUntil = after(clock.now(), PRESUMED_DEAD_AFTER_MS);
    db.idempotentRequest.updateMany({ where: claim, data: { aliveUntil } }).catch(warn);
  }, HEARTBEAT_MS);
  const { result, keep } = await run().finally(() => clearInterval(heartbeat));
  await (keep ? store(services, claim, keep) : db.idempotentRequest.deleteMany({ where: claim })).catch(warn);
  return { result };
}
