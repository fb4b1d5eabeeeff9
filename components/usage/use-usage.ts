import { keepPreviousData, type UseQueryResult } from "@tanstack/react-query";
import {
  createParser,
  parseAsBoolean,
  parseAsNativeArrayOf,
  parseAsString,
  parseAsStringLiteral,
  useQueryStates,
} from "nuqs";
import { useState } from "react";
import { useApiQuery } from "@/components/api/use-api";
import { parseAsList } from "@/components/ui/url-filters";
import { UNKNOWN, type Grouping, type MessageReport, type ReportRow } from "@/lib/monitoring/reports/schemas";
import { dateOf, PERIODS, type Days, type Period } from "./days";

export const FILTERS = ["phone_number_id", "template", "campaign", "category", "country"] as const;
export type Filter = (typeof FILTERS)[number];

/** A list shows the largest. The export has them all. */
export const MAX_ROWS = 200;
const REFRESH_MS = 10_000;

const parseAsDate = createParser<string>({
  parse: (text) => (Number.isNaN(Date.parse(text)) ? null : dateOf(Date.parse(text))),
  serialize: (date) => date,
});

const PARSERS = {
  range: parseAsStringLiteral(Object.keys(PERIODS) as Period[]),
  from: parseAsDate,
  to: parseAsDate,
  phone_number_id: parseAsList,
  template: parseAsList,
  // A campaign's name can have commas.
  campaign: parseAsNativeArrayOf(parseAsString).withDefault([]),
  category: parseAsList,
  country: parseAsList,
  include_clients: parseAsBoolean.withDefault(false),
};

/** Whose messages, and of which days. */
type Scope = Days & { include_clients: boolean };

export interface UsageFilters {
  today: string;
  period: Period | null;
  scope: Scope;
  /** As the API takes them. */
  params: Scope & Record<Filter, string[]>;
  isSet: boolean;
  set: (change: Partial<Record<Filter, string[]>> & { include_clients?: boolean }) => void;
  setDays: (choice: Days & { range?: Period }) => void;
  clear: () => void;
}

export function useUsageFilters(): UsageFilters {
  const [{ range, from, to, include_clients, ...chosen }, setParams] = useQueryStates(PARSERS);
  const [today, setToday] = useState(() => dateOf(Date.now()));
  const period = from || to ? null : (range ?? "30d");
  const days = period ? PERIODS[period].daysAt(today) : { from: from ?? undefined, to: to ?? undefined };
  const scope = { ...days, include_clients };
  return {
    today,
    period,
    scope,
    params: { ...scope, ...chosen },
    isSet: period !== "30d" || FILTERS.some((name) => chosen[name].length > 0),
    set: (change) => void setParams(change),
    setDays(choice) {
      setToday(dateOf(Date.now()));
      void setParams({ range: choice.range ?? null, from: choice.from ?? null, to: choice.to ?? null });
    },
    clear: () =>
      void setParams({
        ...Object.fromEntries(Object.keys(PARSERS).map((name) => [name, null])),
        include_clients,
      }),
  };
}

export function useReport(
  grouping: Grouping,
  params: Scope & Partial<Record<Filter, string[]>>,
): UseQueryResult<MessageReport> {
  return useApiQuery(
    "/v1/reports/messages",
    { query: { ...params, group_by: grouping, limit: grouping === "day" ? undefined : MAX_ROWS } },
    { refetchInterval: REFRESH_MS, placeholderData: keepPreviousData },
  );
}

const COUNTRIES = new Intl.DisplayNames("en", { type: "region" });

/** Returns a function that says what a row's key is called. */
export function useKeyNames(): (grouping: Grouping, row: Pick<ReportRow, "key" | "name">) => string {
  const connections = useApiQuery("/v1/connections", { query: { limit: 200 } }).data?.data;
  return (grouping, { key, name }) => {
    if (key === null) return `No ${grouping}`;
    if (grouping === "campaign") return key;
    if (key === UNKNOWN) return "Unknown";
    if (grouping === "country") return (/^[A-Z]{2}$/.test(key) && COUNTRIES.of(key)) || key;
    if (grouping === "category") return key.charAt(0).toUpperCase() + key.slice(1).replaceAll("_", " ");
    if (grouping !== "phone_number_id") return name ?? key;
    return connections?.find(({ phone_number_id: id }) => id === key)?.display_phone_number ?? key;
  };
}
