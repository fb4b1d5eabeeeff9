import { z } from "zod";
import { oneOf, text } from "@/lib/base/input";

// The console reads hours too, so this file is safe for the browser.

export const DAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"] as const;
const DAY_NAMES = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const MAX_PERIODS = 50;

/** Numbers count from Monday as 1, and Sunday is 7 or 0, which suits both usual ways of counting. */
function dayMeant(typed: unknown): unknown {
  const word = String(typed).trim().toLowerCase();
  if (/^[0-7]$/.test(word)) return DAYS[(Number(word) + 6) % 7];
  return (word.length >= 3 && DAYS[DAY_NAMES.findIndex((name) => name.startsWith(word))]) || typed;
}

const day = z.preprocess(dayMeant, z.enum(DAYS, `Use one of: ${DAYS.join(", ")}.`));

const timeOfDay = text(20)
  .overwrite((typed) => typed.replace(/^(\d\d?)[:.](\d\d)(?::00)?$/, "$1:$2").padStart(5, "0"))
  .regex(/^(?:(?:[01]\d|2[0-3]):[0-5]\d|24:00)$/, "Use a time of the 24-hour clock, such as 09:00 or 17:30.");

/** As `Intl` spells it, or undefined for a zone that it does not know. */
function zoneNamed(typed: string): string | undefined {
  try {
    const known = new Intl.DateTimeFormat("en-US", { timeZone: typed }).resolvedOptions().timeZone;
    // It answers some present names, such as Asia/Kolkata, with a former one.
    return known.toLowerCase() === typed.toLowerCase() ? known : typed;
  } catch {
    return undefined;
  }
}

const period = z.strictObject(
  {
    days: z
      .array(day, "Use a list of days, such as mon and tue.")
      .min(1, "Give at least one day.")
      .overwrite((days) => DAYS.filter((each) => days.includes(each))),
    from: timeOfDay,
    to: timeOfDay.describe("At or before from, it is on the next day."),
  },
  "Use an object with days, from and to.",
);

export const hoursSchema = z.strictObject(
  {
    time_zone: text(100)
      .overwrite((typed) => zoneNamed(typed) ?? typed)
      .refine(zoneNamed, "Use a time zone's name, such as Europe/Berlin or UTC."),
    open: z.array(period, "Use a list of periods.").max(MAX_PERIODS, `Give at most ${MAX_PERIODS} periods.`),
    when: oneOf(["open", "closed"]).describe("Whether the automation runs inside these hours, or outside."),
  },
  "Use an object with time_zone, open and when.",
);

export const shownHoursSchema = z.object({
  time_zone: z.string(),
  open: z.array(z.object({ days: z.array(z.enum(DAYS)), from: z.string(), to: z.string() })),
  when: z.enum(["open", "closed"]),
});

export type Hours = z.infer<typeof shownHoursSchema>;

/** Making one takes a hundred times as long as using it. */
const wallClocks = new Map<string, Intl.DateTimeFormat>();

function wallClockIn(timeZone: string): Intl.DateTimeFormat {
  const clock =
    wallClocks.get(timeZone) ??
    new Intl.DateTimeFormat("en-US", {
      timeZone,
      weekday: "short",
      hour: "2-digit",
      minute: "2-digit",
      hourCycle: "h23",
    });
  wallClocks.set(timeZone, clock);
  return clock;
}

/** By the clock on the wall there, so 09:00 is 09:00 in summer and in winter. A period belongs to the day on which it begins. */
export function isOpenAt({ time_zone, open }: Omit<Hours, "when">, time: Date): boolean {
  const parts = wallClockIn(time_zone).formatToParts(time);
  const { weekday, hour, minute } = Object.fromEntries(parts.map(({ type, value }) => [type, value]));
  const now = `${hour}:${minute}`;
  const today = DAYS.findIndex((each) => each === weekday?.toLowerCase());
  return open.some(({ days, from, to }) => {
    const [beginsToday, beganYesterday] = [today, today - 1].map((index) =>
      days.some((each) => each === DAYS.at(index)),
    );
    if (from < to) return beginsToday && from <= now && now < to;
    return (beginsToday && from <= now) || (beganYesterday && now < to);
  });
}
