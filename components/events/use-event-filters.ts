import { parseAsString, useQueryStates, type Values } from "nuqs";
import { useEffect, useState } from "react";
import { parseAsList, type TimeRange, useTimeRange } from "@/components/ui/url-filters";

const TYPING_PAUSE_MS = 250;

const PARSERS = {
  q: parseAsString.withDefault(""),
  type: parseAsList,
  phone_number_id: parseAsList,
  wamid: parseAsList,
  wa_id: parseAsList,
  user_id: parseAsList,
};

type Chosen = Values<typeof PARSERS>;

export interface EventFilterState {
  /** As the API takes them. `q` follows `search` once the typing stops. */
  params: Chosen & Pick<TimeRange, "from" | "to">;
  search: string;
  range: TimeRange;
  isSet: boolean;
  set: (change: Partial<Chosen>) => void;
  clear: () => void;
}

export function useEventFilters(): EventFilterState {
  const [chosen, setChosen] = useQueryStates(PARSERS);
  const range = useTimeRange();
  const [q, setQ] = useState(chosen.q);
  useEffect(() => {
    const timer = setTimeout(() => setQ(chosen.q), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [chosen.q]);

  return {
    params: { ...chosen, q: chosen.q && q.trim(), from: range.from, to: range.to },
    search: chosen.q,
    range,
    isSet: range.isSet || Object.values(chosen).some((value) => value.length > 0),
    set: (change) => void setChosen(change),
    clear: () => {
      void setChosen(null);
      range.clear();
    },
  };
}
