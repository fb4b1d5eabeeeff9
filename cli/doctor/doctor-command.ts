import { requireDatabase, withDatabase } from "@/cli/postgres/open-database";
import { print, printable, type Output } from "@/cli/system/print";
import { readSettings, type Settings } from "@/lib/base/config/settings";
import { examineDatabase, type DatabaseFacts } from "@/lib/base/db/examine";
import { checkClock, checkDatabase, checkKey, readActivity, type Activity } from "./database-checks";
import { failedWith, NEEDS_DATABASE, type Finding } from "./finding";
import { checkMedia } from "./media-check";
import { checkMail, checkProxy, checkPublicUrl } from "./network-checks";
import { checkQueue } from "./queue-check";

interface Examination {
  database: Finding;
  queue: Finding;
  facts?: DatabaseFacts;
  activity?: Activity;
}

async function examine(settings: Settings): Promise<Examination> {
  try {
    requireDatabase(settings);
    return await withDatabase(settings, async (url) => {
      const facts = await examineDatabase(url);
      const activity = facts.pendingMigrations === 0 ? await readActivity(url) : undefined;
      const queue = await checkQueue(settings.redisUrl, activity && { url, workers: activity.workers });
      return { database: checkDatabase(facts, settings), queue, facts, activity };
    });
  } catch (error) {
    return {
      database: failedWith(error, "Check DATABASE_URL, and what its user is allowed to do."),
      queue: await checkQueue(settings.redisUrl, undefined),
    };
  }
}

function describe({ name, status, message, remedy }: Finding & { name: string }): string {
  const line = `${status.padEnd(9)}${name.padEnd(12)}${printable(message)}`;
  return remedy ? `${line}\n${" ".repeat(21)}${remedy}` : line;
}

export async function doctorCommand(output: Output): Promise<void> {
  const settings = readSettings(process.env);
  const [{ database, queue, facts, activity }, mail, publicUrl, proxy] = await Promise.all([
    examine(settings),
    checkMail(settings),
    checkPublicUrl(settings),
    settings.proxy && checkProxy(settings.proxy, settings.graph.url),
  ]);
  const media = await checkMedia(settings, activity?.archive);
  const checks = Object.entries({
    database,
    queue,
    mail,
    clock: facts
      ? checkClock(facts.clockAheadMs, activity?.newestEventAt ?? null, new Date())
      : NEEDS_DATABASE,
    key: facts ? checkKey(settings, facts) : NEEDS_DATABASE,
    ...(media && { media }),
    public_url: publicUrl,
    ...(proxy && { proxy }),
  }).map(([name, check]) => ({ name, ...check }));
  const healthy = checks.every(({ status }) => status !== "failed");
  print(output, { healthy, checks }, checks.map(describe).join("\n"));
  if (!healthy) process.exitCode = 1;
}
