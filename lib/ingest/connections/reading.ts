import type { Connection as ConnectionRow } from "@/lib/base/db/generated/client";
import { invalidField, PosternError } from "@/lib/base/errors";
import type { AccountSubscription, MetaApp, NumberProfile } from "./meta-app";
import type { Levels } from "./route";

/** What one look at a number's settings at Meta found, as the columns of its connection to write. */
export type Reading = Partial<
  Levels & NumberProfile & Pick<ConnectionRow, "isSubscribed" | "routeReadAt" | "routeError">
>;

export function readingOf(
  levels: Levels,
  { isSubscribed }: AccountSubscription,
  now: Date,
): Reading & Levels {
  return { ...levels, isSubscribed, routeReadAt: now, routeError: null };
}

/** Keeps the route as it was last read, and says why it is no newer. */
export function failedReading(error: unknown): Reading {
  if (error instanceof PosternError) return { routeError: error.message };
  throw error;
}

export async function profileOf(
  app: MetaApp,
  { wabaId, phoneNumberId }: Pick<ConnectionRow, "wabaId" | "phoneNumberId">,
): Promise<NumberProfile> {
  const profile = (await app.listNumbers(wabaId)).find((number) => number.phoneNumberId === phoneNumberId);
  if (profile) return profile;
  throw invalidField("phone_number_id", `Meta lists no such number in the account ${wabaId}.`);
}
