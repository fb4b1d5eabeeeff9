import { parseAsBoolean, useQueryStates, type Values } from "nuqs";
import { parseAsList, type TimeRange, useTimeRange } from "@/components/ui/url-filters";

const PARSERS = {
  status: parseAsList,
  endpoint_id: parseAsList,
  event_type: parseAsList,
  http_status: parseAsList,
  event_id: parseAsList,
  replay_id: parseAsList,
  is_replay: parseAsBoolean,
};

type Chosen = Values<typeof PARSERS>;

export interface DeliveryFilterState {
  /** As the API takes them. */
  params: Chosen & Pick<TimeRange, "from" | "to">;
  range: TimeRange;
  isSet: boolean;
  set: (change: Partial<Chosen>) => void;
  clear: () => void;
}

export function useDeliveryFilters(): DeliveryFilterState {
  const [chosen, setChosen] = useQueryStates(PARSERS);
  const range = useTimeRange();
  return {
    params: { ...chosen, from: range.from, to: range.to },
    range,
    isSet:
      range.isSet ||
      Object.values(chosen)
        .flat()
        .some((value) => value !== null),
    set: (change) => void setChosen(change),
    clear: () => {
      void setChosen(null);
      range.clear();
    },
  };
}
