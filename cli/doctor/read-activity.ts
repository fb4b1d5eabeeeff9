import { createLogger } from "@/lib/base/config/logger";
import { openDatabase } from "@/lib/base/db/database";
import { workerPresence } from "@/lib/monitoring/alerts/heartbeat";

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
