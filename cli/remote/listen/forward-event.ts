import { setTimeout as sleep } from "node:timers/promises";
import { request } from "undici";
import { MINUTE, SECOND } from "@/lib/base/clock";
import { newId } from "@/lib/base/ids";
import { SIGNATURE_HEADER, signTimestamped } from "@/lib/base/signing/timestamped-signature";
import { protocolHeaders } from "@/lib/delivery/formats/format";
import type { Envelope } from "@/lib/log/events/schemas";

/** Long enough to sit at a breakpoint. */
const DEADLINE_MS = 5 * MINUTE;

export interface Target {
  url: string;
  secret: string;
}

/**
 * Posts an event as a delivery would be posted, and gives the answer's status. A development server restarts
 * at every edit, so one that does not answer is tried until it does.
 */
export async function forwardEvent({ url, secret }: Target, event: Envelope, text: string): Promise<number> {
  const body = Buffer.from(text);
  const delivery = {
    eventId: event.id,
    eventType: event.type,
    deliveryId: newId("dlv", new Date()),
    receivedAt: new Date(event.created_at),
  };
  for (let number = 1; ; number++) {
    const startedAt = new Date();
    try {
      const response = await request(url, {
        method: "POST",
        headers: {
          ...protocolHeaders({ ...delivery, number, startedAt }),
          [SIGNATURE_HEADER]: signTimestamped([secret], [body], startedAt),
        },
        body,
        signal: AbortSignal.timeout(DEADLINE_MS),
      });
      await response.body.dump();
      return response.statusCode;
    } catch (error) {
      const { message, code } = error as NodeJS.ErrnoException;
      if (number === 1)
        console.error(
          `No answer from ${url} (${message || code}). Trying seq ${event.seq} until there is one…`,
        );
      await sleep(SECOND / 2);
    }
  }
}
