import { SECOND } from "@/lib/base/clock";
import type { Services } from "@/lib/base/process/services";
import { Known } from "./known";

/** Long enough for the next batch of a busy workspace, and short so that an erased person soon leaves memory. */
const KEEP_MS = 3 * SECOND;
const MAX_KEPT_ENTRIES = 20_000;

interface Kept {
  known: Known;
  cursorVersion: string;
  expiry: NodeJS.Timeout;
}

function keptIn(services: Services): Map<string, Kept> {
  return services.shared("known to the inbox", () => new Map());
}

/**
 * What this process's last batch left in memory, unless anyone has written to the inbox since: each writer leaves a
 * new version of the cursor. It is given out once, so the changes of a batch that fails are never seen again.
 */
export function takeKnown(services: Services, workspaceId: string, cursorVersion: string): Known {
  const kept = keptIn(services).get(workspaceId);
  keptIn(services).delete(workspaceId);
  clearTimeout(kept?.expiry);
  return kept?.cursorVersion === cursorVersion ? kept.known : new Known(workspaceId);
}

/** Call it once the batch has committed. */
export function keepKnown(
  services: Services,
  workspaceId: string,
  known: Known,
  cursorVersion: string,
): void {
  const kept = keptIn(services);
  const entries = [...kept.values()].reduce((sum, other) => sum + other.known.size, known.size);
  if (entries > MAX_KEPT_ENTRIES) return;
  const expiry = setTimeout(() => kept.delete(workspaceId), KEEP_MS).unref();
  kept.set(workspaceId, { known, cursorVersion, expiry });
}
