import { SECOND } from "@/lib/base/clock";
import { SIGNATURE_TOLERANCE_SECONDS } from "@/lib/base/signing/timestamped-signature";
import { failed, ok, warning, type Finding } from "./finding";

const HARMLESS_MS = 5 * SECOND;
const REMEDY =
  'Turn on time synchronisation on every machine, as with "timedatectl set-ntp true". Receivers refuse a signature whose time is 300 s off.';

/** No time server is asked: Postern talks only to the addresses that it was given. */
export function checkClock(databaseAheadMs: number, newestEventAt: Date | null, now: Date): Finding {
  const eventAheadMs = Math.max(0, (newestEventAt ?? now).getTime() - now.getTime());
  const offMs = Math.max(Math.abs(databaseAheadMs), eventAheadMs);
  if (offMs <= HARMLESS_MS) return ok(`It is ${now.toISOString()}, which agrees with the database.`);
  const other = offMs === eventAheadMs ? "the newest event's time" : "the database's clock";
  const side = offMs === -databaseAheadMs ? "ahead of" : "behind";
  const message = `This machine's clock is ${Math.round(offMs / SECOND)} s ${side} ${other}.`;
  return (offMs > SIGNATURE_TOLERANCE_SECONDS * SECOND ? failed : warning)(message, REMEDY);
}
