import { after, DAY, SECOND } from "@/lib/base/clock";
import type { Transaction } from "@/lib/base/db/database";
import type { AlertChannel } from "@/lib/base/db/generated/client";
import type { Answer } from "@/lib/base/http/answer";
import { diagnose, isSuccess, type Diagnosis } from "@/lib/base/http/attempt-errors";
import { retryAfterMs } from "@/lib/base/http/retry-after";
import { backOff, type EffectKind } from "@/lib/base/outbox/outbox";
import type { Services } from "@/lib/base/process/services";
import { CHANNEL_EFFECT, type News } from "./announce";
import { DIALECTS } from "./dialects";
import { FAILURES_TO_ALERT, type ChannelType } from "./schemas";

const TIMEOUT_MS = 10 * SECOND;
const GIVE_UP_AFTER_MS = 7 * DAY;

/** `id` is the same on every try. */
export function postNews(services: Services, channel: AlertChannel, id: string, news: News): Promise<Answer> {
  const { clock, outbound, vault } = services;
  const dialect = DIALECTS[channel.type as ChannelType];
  const key = channel.sealedKey ? vault.open(channel.sealedKey) : "";
  const body = [Buffer.from(JSON.stringify(dialect.body(news, key)))];
  const signature = dialect.sign?.(key, { id, body, now: clock.now() });
  const headers = { "Content-Type": "application/json", "User-Agent": "Postern", ...signature };
  return outbound.post({ url: new URL(vault.open(channel.sealedUrl)), headers, body, timeoutMs: TIMEOUT_MS });
}

/** An answer can quote the secret URL, so nothing of it is shown but a one-word error such as Slack's. */
export function explainAnswer(channel: AlertChannel, { httpStatus, error, excerpt }: Answer): Diagnosis {
  if (error === "timeout") return { explanation: "It did not answer within 10 seconds.", fix: null };
  if (httpStatus === null) return diagnose(null, error);
  const word = /^[a-z]+(_[a-z]+)+$/.exec(Buffer.from(excerpt ?? []).toString())?.[0];
  const explanation = `It answered ${httpStatus}${word ? ` ${word}` : ""}.`;
  const isRefusal = httpStatus >= 300 && httpStatus < 500 && httpStatus !== 429;
  return { explanation, fix: isRefusal ? DIALECTS[channel.type as ChannelType].fix : null };
}

/** A failure that loses a message is reported at once. */
export async function noteAnswer(
  db: Transaction,
  channel: AlertChannel,
  answer: Answer,
  { now, isLost = false }: { now: Date; isLost?: boolean },
): Promise<void> {
  const { explanation, fix } = explainAnswer(channel, answer);
  const data = isSuccess(answer.httpStatus)
    ? { failures: 0, lastError: null, lastSentAt: now }
    : {
        failures: { increment: isLost ? FAILURES_TO_ALERT : 1 },
        lastError: `${explanation} ${fix ?? ""}`.trim(),
      };
  // If the channel was changed meanwhile, the answer says nothing of it.
  await db.alertChannel.updateMany({ where: { id: channel.id, updatedAt: channel.updatedAt }, data });
}

export const channelEffect: EffectKind = {
  name: CHANNEL_EFFECT,
  // A channel takes one place at most, so it takes this many that hang to delay another.
  atOnce: 100,
  async perform(services, effect) {
    const { db, clock, config } = services;
    const where = { id: effect.subjectId };
    const message = await db.channelMessage.findUnique({ where, include: { channel: true } });
    if (message?.state !== "waiting") return undefined;
    const { channel, openingId, createdAt } = message;
    if (openingId && (await db.channelMessage.count({ where: { id: openingId, state: "failed" } }))) {
      await db.channelMessage.updateMany({ where, data: { state: "failed" } });
      return undefined;
    }

    const answer = await postNews(services, channel, message.id, message.news as News);
    const now = clock.now();
    const isSent = isSuccess(answer.httpStatus);
    const isRefused = answer.httpStatus === 400 && DIALECTS[channel.type as ChannelType].refusesForGood;
    const isLost = !isSent && (isRefused || now > after(createdAt, GIVE_UP_AFTER_MS));
    // Being asked to slow down is no failure, unless it goes on.
    const isPaced = answer.httpStatus === 429 && now < after(createdAt, config.alertWindowMs);
    if (isSent || isLost)
      await db.channelMessage.updateMany({ where, data: { state: isSent ? "sent" : "failed" } });
    if (!isPaced) await noteAnswer(db, channel, answer, { now, isLost });
    if (isSent || isLost) return undefined;
    const [usual, asked] = [backOff(now, effect), after(now, retryAfterMs(answer, now))];
    return { retryAt: asked > usual ? asked : usual };
  },
};
