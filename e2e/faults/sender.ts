import { setTimeout as sleep } from "node:timers/promises";
import { Agent, request } from "undici";
import { groupBy } from "@/lib/base/group-by";
import { META_SIGNATURE_HEADER, signAsMeta } from "@/lib/base/signing/meta-signature";
import { contactItem, messageItem, messagesBody, statusItem, together } from "../support/meta-bodies";
import type { Random } from "./random";

const CONTACTS = 200;
const MAX_UNACKNOWLEDGED_POSTS = 300;
const TICK_MS = 10;
/** The first belongs to no client. One POST can hold facts of all three. */
export const ACCOUNTS = [1, 2, 3].map((digit) => ({
  wabaId: `30000000000${digit}001`,
  phoneNumberId: `30000000000${digit}002`,
}));

interface Fact {
  key: string;
  account: (typeof ACCOUNTS)[number];
  message?: object;
  contact?: object;
  status?: object;
}

interface SenderOptions {
  ingestUrls: string[];
  appSecret: string;
  factsPerSecond: number;
  mostFactsPerPost: number;
  random: Random;
}

function factNumber(index: number): Fact {
  const from = String(15_550_000_000 + (Math.floor(index / 4) % CONTACTS));
  const status = [undefined, "sent", "delivered", "read"][index % 4];
  const id = `wamid.${status ? "out" : "in"}${Math.floor(index / 4)}`;
  const account = ACCOUNTS[Math.floor(index / 4) % ACCOUNTS.length]!;
  const timestamp = Math.floor(Date.now() / 1000);
  return status
    ? {
        account,
        key: `st:${id}:${status}:${timestamp}`,
        status: statusItem({ id, status, timestamp, recipientId: from }),
      }
    : {
        account,
        key: `msg:${id}`,
        message: messageItem({ id, from, timestamp }),
        contact: contactItem({ from }),
      };
}

function bodyOfAccount(facts: Fact[]) {
  const itemsOf = (name: keyof Fact) => facts.flatMap((fact) => fact[name] ?? []);
  const members = { contacts: itemsOf("contact"), messages: itemsOf("message"), statuses: itemsOf("status") };
  return messagesBody(
    Object.fromEntries(Object.entries(members).filter(([, list]) => list.length)),
    facts[0]!.account,
  );
}

/** Sends as Meta does: in batches, again until it gets a 200, and now and then again after that. */
export function startSender({
  ingestUrls,
  appSecret,
  factsPerSecond,
  mostFactsPerPost,
  random,
}: SenderOptions) {
  const dispatcher = new Agent({ connections: 32, headersTimeout: 10_000 });
  /** By dedupe key, when the fact was first sent. */
  const firstSentAt = new Map<string, number>();
  const acknowledged = new Set<string>();
  const unacknowledged = new Set<Promise<void>>();
  let lastAcknowledged: Fact[] = [];
  let state: "sending" | "finishing" | "closed" = "sending";

  async function tryPost(body: string) {
    const headers = { [META_SIGNATURE_HEADER]: signAsMeta(appSecret, body) };
    const answer = await request(random.pick(ingestUrls), { method: "POST", headers, body, dispatcher });
    answer.body.on("error", () => {}).resume();
    return answer.statusCode === 200;
  }

  async function post(facts: Fact[]) {
    const body = together(...[...groupBy(facts, ({ account }) => account).values()].map(bodyOfAccount));
    while (!(await tryPost(body).catch(() => false))) {
      if (state === "closed") return;
      await sleep(random.between(200, 600));
    }
    for (const { key } of facts) acknowledged.add(key);
    lastAcknowledged = facts;
  }

  function sendBatch() {
    const fresh = Array.from({ length: random.between(1, mostFactsPerPost) }, () => {
      const fact = factNumber(firstSentAt.size);
      firstSentAt.set(fact.key, Date.now());
      return fact;
    });
    const posting = post(random.chance(0.1) ? [...lastAcknowledged.slice(-2), ...fresh] : fresh);
    unacknowledged.add(posting);
    void posting.then(() => unacknowledged.delete(posting));
    return fresh.length;
  }

  const sending = (async () => {
    for (let owed = 0, last = Date.now(); state === "sending"; await sleep(TICK_MS)) {
      owed = Math.min(owed + ((Date.now() - last) * factsPerSecond) / 1000, factsPerSecond / 10);
      last = Date.now();
      while (owed > 0 && unacknowledged.size < MAX_UNACKNOWLEDGED_POSTS) owed -= sendBatch();
    }
  })();

  return {
    firstSentAt,
    acknowledged,
    /** Makes no new facts, and waits until those made are acknowledged. */
    async finish() {
      state = "finishing";
      await sending;
      await Promise.all(unacknowledged);
    },
    async close() {
      state = "closed";
      await dispatcher.destroy();
    },
  };
}

export type Sender = ReturnType<typeof startSender>;
