"use client";

import { useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { groupEventTypes, searchEventTypes, useEventTypes } from "@/components/events/use-event-types";
import { Card, Section } from "@/components/ui/card";
import { SearchInput } from "@/components/ui/input";
import { PageHeader } from "@/components/ui/page-header";
import { QueryState } from "@/components/ui/query-state";
import { NoMatchState } from "@/components/ui/states";
import { CatalogueEntry } from "./catalogue-entry";

export function CataloguePage(): ReactNode {
  const query = useEventTypes();
  const [search, setSearch] = useQueryState("q", { defaultValue: "" });
  return (
    <>
      <PageHeader
        title="Event catalogue"
        description={
          <>
            Every type, with a made-up example. A field that Meta adds later arrives as{" "}
            <code className="inline-code">{"meta.{field}"}</code>.
          </>
        }
      />
      <SearchInput
        aria-label="Search event types"
        placeholder="A type, a field of Meta's or a word"
        className="w-full sm:w-96"
        value={search}
        onChange={(event) => setSearch(event.target.value)}
      />
      <QueryState query={query}>
        {({ data }) => {
          const groups = groupEventTypes(searchEventTypes(data, search));
          return groups.length > 0 ? (
            groups.map(([group, types]) => (
              <Section key={group} flush title={group}>
                <ul className="divide-y">
                  {types.map((type) => (
                    <CatalogueEntry key={type.name} type={type} />
                  ))}
                </ul>
              </Section>
            ))
          ) : (
            <Card>
              <NoMatchState noun="event types" onClear={() => setSearch(null)} />
            </Card>
          );
        }}
      </QueryState>
    </>
  );
}
