import { DAY } from "@/lib/base/clock";
import { formatTime } from "@/components/ui/format";

// The figures are by UTC day, so a period here is a pair of dates such as 2026-12-01. As in the API, `to` is exclusive.

export interface Days {
  from?: string;
  to?: string;
}

export function dateOf(time: number): string {
  return new Date(time).toISOString().slice(0, 10);
}

export function addDays(date: string, days: number): string {
  return dateOf(Date.parse(date) + days * DAY);
}

export function formatDate(date: string): string {
  return formatTime(date, "date", "UTC");
}

const monthOf = (date: string): string => `${date.slice(0, 7)}-01`;

export const PERIODS = {
  today: { label: "Today", daysAt: (today: string): Days => ({ from: today }) },
  "7d": { label: "Last 7 days", daysAt: (today: string): Days => ({ from: addDays(today, -6) }) },
  "30d": { label: "Last 30 days", daysAt: (today: string): Days => ({ from: addDays(today, -29) }) },
  month: { label: "This month", daysAt: (today: string): Days => ({ from: monthOf(today) }) },
  "last-month": {
    label: "Last month",
    daysAt: (today: string): Days => ({ from: monthOf(addDays(monthOf(today), -1)), to: monthOf(today) }),
  },
  all: { label: "All time", daysAt: (): Days => ({}) },
};

export type Period = keyof typeof PERIODS;
