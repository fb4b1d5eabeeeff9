"use client";

import type { ReactNode } from "react";
import { Checkbox } from "@/components/ui/checkbox";
import { FilterBar, MultiSelectFilter } from "@/components/ui/filter-bar";
import { PeriodFilter } from "./period-filter";
import { FILTERS, useKeyNames, useReport, type Filter, type UsageFilters } from "./use-usage";

const LABELS: Record<Filter, string> = {
  phone_number_id: "Number",
  template: "Template",
  campaign: "Campaign",
  category: "Category",
  country: "Country",
};

/** The others are set from their tables, and show only so that they can be changed or taken off. */
const ALWAYS_SHOWN: Filter[] = ["phone_number_id", "template", "campaign"];

/** Offers the keys that have messages in the period. */
function KeyFilter({ name, filters }: { name: Filter; filters: UsageFilters }): ReactNode {
  const rows = useReport(name, filters.scope).data?.data ?? [];
  const nameOf = useKeyNames();
  return (
    <MultiSelectFilter
      label={LABELS[name]}
      options={rows.flatMap(({ key }) => (key === null ? [] : { value: key, label: nameOf(name, { key }) }))}
      value={filters.params[name]}
      onChange={(value) => filters.set({ [name]: value })}
    />
  );
}

export function UsageFilterBar({
  filters,
  hasClients,
}: {
  filters: UsageFilters;
  hasClients: boolean;
}): ReactNode {
  const { period, scope, params } = filters;
  return (
    <FilterBar onClear={filters.isSet ? filters.clear : undefined}>
      <PeriodFilter period={period} days={scope} onChange={filters.setDays} />
      {FILTERS.filter((name) => ALWAYS_SHOWN.includes(name) || params[name].length > 0).map((name) => (
        <KeyFilter key={name} name={name} filters={filters} />
      ))}
      {hasClients && (
        <Checkbox
          label="Include all clients"
          className="px-1"
          checked={scope.include_clients}
          onCheckedChange={(checked) => filters.set({ include_clients: checked })}
        />
      )}
    </FilterBar>
  );
}
