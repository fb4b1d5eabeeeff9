import { createMultiParser, createParser, parseAsStringLiteral, useQueryStates } from "nuqs";
import { useState } from "react";

/** A nuqs parser for a filter with many values, repeated or comma-separated as in the API. */
export const parseAsList = createMultiParser<string[]>({
  parse: (values) => values.flatMap((value) => value.split(",").map((part) => part.trim())).filter(Boolean),
  serialize: (values) => (values.length > 0 ? [values.join(",")] : []),
  eq: (left, right) => left.join() === right.join(),
}).withDefault([]);

const parseAsInstant = createParser<string>({
  parse: (text) => (Number.isNaN(Date.parse(text)) ? null : new Date(text).toISOString()),
  serialize: (instant) => instant,
});

const HOUR = 3_600_000;

export const TIME_PRESETS = {
  "1h": { label: "Last hour", length: HOUR },
  "6h": { label: "Last 6 hours", length: 6 * HOUR },
  "24h": { label: "Last 24 hours", length: 24 * HOUR },
  "7d": { label: "Last 7 days", length: 7 * 24 * HOUR },
  "30d": { label: "Last 30 days", length: 30 * 24 * HOUR },
};

export type TimePreset = keyof typeof TIME_PRESETS;

export interface TimeRange {
  preset: TimePreset | null;
  /** ISO times for the API. A preset's `from` stands still, so that paging does too. */
  from: string | undefined;
  to: string | undefined;
  isSet: boolean;
  set: (range: { preset?: TimePreset; from?: string; to?: string }) => void;
  clear: () => void;
}

const TIME_PARSERS = {
  range: parseAsStringLiteral(Object.keys(TIME_PRESETS) as TimePreset[]),
  from: parseAsInstant,
  to: parseAsInstant,
};

/** The time filter in the URL: `?range=24h`, or `?from=…&to=…`. */
export function useTimeRange(): TimeRange {
  const [{ range, from, to }, setParams] = useQueryStates(TIME_PARSERS);
  const [chosenAt, setChosenAt] = useState(Date.now);
  const preset = from || to ? null : range;
  return {
    preset,
    from: preset ? new Date(chosenAt - TIME_PRESETS[preset].length).toISOString() : (from ?? undefined),
    to: to ?? undefined,
    isSet: Boolean(range ?? from ?? to),
    set: (next) => {
      setChosenAt(Date.now());
      void setParams({ range: next.preset ?? null, from: next.from ?? null, to: next.to ?? null });
    },
    clear: () => void setParams(null),
  };
}
