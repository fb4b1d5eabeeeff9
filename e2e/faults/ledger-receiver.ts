import type { ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import Stripe from "stripe";
import { startReceiver } from "../support/receiver";

export const RECEIVER_SECRET = "whsec_for-the-fault-suite";

/** Each says whether Postern is right to count the event as delivered. */
export const MISBEHAVIOURS = {
  hangs: () => false,
  resets(response: ServerResponse) {
    response.socket?.resetAndDestroy();
    return false;
  },
  trickles({ socket }: ServerResponse) {
    socket?.write("HTTP/1.1 200 OK\r\nX-Slow: ");
    const drip = setInterval(() => (socket?.writable ? socket.write("z") : clearInterval(drip)), 100);
    return false;
  },
  "answers endlessly"(response: ServerResponse) {
    const more = () => response.write(Buffer.alloc(128 * 1024));
    response.on("drain", more);
    more();
    return true;
  },
  redirects(response: ServerResponse) {
    response.writeHead(307, { location: "/elsewhere" }).end();
    return false;
  },
};

/** A receiver that keeps a ledger of what it accepted. It misbehaves when it is told to, or when `like` does. */
export async function startLedgerReceiver(like?: { misbehaviour: keyof typeof MISBEHAVIOURS | undefined }) {
  const receiver = await startReceiver();
  const ledger = {
    url: receiver.url,
    stop: receiver.stop,
    misbehaviour: undefined as keyof typeof MISBEHAVIOURS | undefined,
    /** By dedupe key, with the time of each acceptance. */
    accepted: new Map<string, { id: string; seq: number; times: number[] }>(),
    refusals: 0,
    /** When a request came for an earlier event of its conversation than one before it. */
    wentBackwardsAt: [] as number[],
    complaints: new Set<string>(),
    onAccept: (_key: string) => {},
  };

  const latestSeqs = new Map<string, number>();

  function noteOrder({ phone_number_id, waba_id, wa_id, seq }: any, workspace: unknown) {
    const line = `${workspace} ${wa_id ? `${phone_number_id} ${wa_id}` : waba_id}`;
    if (seq < (latestSeqs.get(line) ?? 0)) ledger.wentBackwardsAt.push(Date.now());
    else latestSeqs.set(line, seq);
  }

  function accept({ dedupe_key, id, seq }: any) {
    const entry = ledger.accepted.get(dedupe_key) ?? { id, seq, times: [] as number[] };
    if (entry.id !== id || entry.seq !== seq) ledger.complaints.add("one fact arrived as two events");
    entry.times.push(Date.now());
    ledger.accepted.set(dedupe_key, entry);
    ledger.onAccept(dedupe_key);
  }

  receiver.onEvent = async ({ path, text, headers, json }, response) => {
    receiver.arrivals.length = 0;
    if (path !== "/hook") ledger.complaints.add("a redirect was followed");
    try {
      Stripe.webhooks.signature!.verifyHeader(text, headers["x-whabuzz-signature"]!, RECEIVER_SECRET);
    } catch {
      ledger.complaints.add("a signature was wrong");
    }
    if (json.raw?.entry.some(({ id }) => id !== json.waba_id))
      ledger.complaints.add("raw showed another client's account");
    noteOrder(json, headers["postern-workspace"]);
    const { misbehaviour } = like ?? ledger;
    if (misbehaviour) {
      if (MISBEHAVIOURS[misbehaviour](response)) accept(json);
      else ledger.refusals++;
      return "handled";
    }
    // So that every fault finds requests in flight.
    await sleep(5);
    accept(json);
    return 200;
  };
  return ledger;
}

export type LedgerReceiver = Awaited<ReturnType<typeof startLedgerReceiver>>;
