const TIME_OF_DAY = /^(\d{1,2})(?:[:.h]?(\d\d)(?:[:.]?(\d\d))?)?\s*(?:([ap])\.?m?\.?)?$/i;

/** A moment as its two inputs hold it, in the viewer's zone. */
export interface TypedTime {
  /** As a date input gives it: empty until it is whole. */
  date: string;
  isDateUnfinished: boolean;
  time: string;
}

export function toTypedTime(instant: string | null | undefined): TypedTime {
  if (!instant) return { date: "", isDateUnfinished: false, time: "" };
  const moment = new Date(instant);
  const local = new Date(moment.getTime() - moment.getTimezoneOffset() * 60_000).toISOString();
  return { date: local.slice(0, 10), isDateUnfinished: false, time: local.slice(11, 19).replace(/:00$/, "") };
}

function readTimeOfDay(text: string): string | undefined {
  const [, hour, minute = "00", second = "00", half] = TIME_OF_DAY.exec(text.trim() || "0") ?? [];
  if (hour === undefined || Number(hour) > (half ? 12 : 23) || Number(minute) > 59 || Number(second) > 59)
    return undefined;
  const hours = half ? (Number(hour) % 12) + (half.toLowerCase() === "p" ? 12 : 0) : Number(hour);
  return `${String(hours).padStart(2, "0")}:${minute}:${second}`;
}

/** A date with no time is the start of that day. With nothing typed there is neither an instant nor a problem. */
export function readTypedTime({ date, isDateUnfinished, time }: TypedTime): {
  instant?: string;
  problem?: string;
} {
  if (isDateUnfinished) return { problem: "Finish the date, or clear it." };
  if (date === "") return time.trim() === "" ? {} : { problem: "Give the date too." };
  if (date < "1970") return { problem: "Give the year in full." };
  const timeOfDay = readTimeOfDay(time);
  return timeOfDay
    ? { instant: new Date(`${date}T${timeOfDay}`).toISOString() }
    : { problem: "Write the time as 14:30, or leave it out." };
}
