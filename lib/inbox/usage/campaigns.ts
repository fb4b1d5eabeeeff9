import type { SqlRunner } from "@/lib/base/db/sql";
import { idAt } from "@/lib/log/messages/loose";
import type { Part } from "@/lib/log/messages/parts";

// A campaign is whatever the sender put in `biz_opaque_callback_data`. Some put a person there, and some a value of
// its own for each message. The figures are kept for good, so they can hold neither.

export const MAX_CAMPAIGNS_A_DAY = 1000;
export const OTHER_CAMPAIGNS = "(other)";

const HIDDEN = "*";
/** The end of a phone number, which is the same with or without its country code. */
const LOCAL_DIGITS = 7;
const WRITTEN_NUMBER = /\+?\d[\d ().-]{5,}\d/g;
const EMAIL_ADDRESS = /[\p{L}\d._%+-]{1,64}@[\p{L}\d-]+(?:\.[\p{L}\d-]+)+/gu;

/** The message's campaign, without the recipient's phone number or user id, and without any email address. */
export function campaignOf({ item, party: { waId, userId } }: Part): string | null {
  let campaign = idAt(item, "biz_opaque_callback_data")?.trim();
  if (!campaign) return null;
  if (campaign.includes("@")) campaign = campaign.replace(EMAIL_ADDRESS, HIDDEN);
  if (userId !== null) campaign = campaign.replaceAll(userId, HIDDEN);
  if (waId === null || waId.length < LOCAL_DIGITS) return campaign;
  return campaign.replace(WRITTEN_NUMBER, (written) =>
    written.replace(/\D/g, "").includes(waId.slice(-LOCAL_DIGITS)) ? HIDDEN : written,
  );
}

/** Gives a function for the name under which a campaign counts on one of these days: its own, while the day has room. */
export async function readCampaigns(
  db: SqlRunner,
  workspaceId: string,
  days: number[],
): Promise<(day: number, campaign: string) => string> {
  const found =
    days.length === 0
      ? []
      : await db.$queryRaw<{ day: number; campaigns: string[] | null }[]>`
          SELECT wanted AS day, (
            SELECT json_agg(DISTINCT campaign) FROM usage_buckets
            WHERE workspace_id = ${workspaceId}::uuid AND day = date '1970-01-01' + wanted AND campaign IS NOT NULL
          ) AS campaigns
          FROM unnest(${days}::int[]) wanted`;
  const byDay = new Map(found.map(({ day, campaigns }) => [day, new Set(campaigns)]));
  return (day, campaign) => {
    const known = byDay.get(day);
    if (known && known.size < MAX_CAMPAIGNS_A_DAY) known.add(campaign);
    return known?.has(campaign) ? campaign : OTHER_CAMPAIGNS;
  };
}
