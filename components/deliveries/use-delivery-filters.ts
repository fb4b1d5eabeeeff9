import { parseAsBoolean, useQueryStates, type Values } from "nuqs";
import { parseAsList, useTimeRange, type TimeRange } from "@/components/ui/url-filters";
import type { DeliveryStatus } from "@/lib/delivery/backlog/schemas";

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
  /** Under the names that the API gives them. */
  params: Chosen & Pick<TimeRange, "from" | "to">;
  range: TimeRange;
  isSet: boolean;
  set: (change: Partial<Chosen>) => void;
  clear: () => void;
}

type DeliveryQuery = Omit<DeliveryFilterState["params"], "status" | "http_status"> & {
  status: DeliveryStatus[];
  http_status: number[];
};

/** A link can hold any words. They are passed on, for the API to refuse those that it does not know. */
export function apiQueryOf({ status, http_status, ...others }: DeliveryFilterState["params"]): DeliveryQuery {
  return { ...others, status: status as DeliveryStatus[], http_status: http_status.map(Number) };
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
