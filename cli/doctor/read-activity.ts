import { workerPresence } from "@/lib/alerts/heartbeat";
import { openDatabase } from "@/lib/infra/db/database";
import { createLogger } from "@/lib/infra/logger";

export interface Activity {
  workers: number;
  newestEventAt: Date | null;
}

export async function readActivity(databaseUrl: string): Promise<Activity> {
  const db = openDatabase(databaseUrl, createLogger("silent"));
  try {
    const { _max: newest } = await db.logHead.aggregate({ _max: { lastEventAt: true } });
    return { workers: (await workerPresence(db)).alive, newestEventAt: newest.lastEventAt };
  } finally {
    await db.$disconnect();
  }
}
