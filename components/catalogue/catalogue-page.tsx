"use client";

import { ChevronRight } from "lucide-react";
import { useQueryState } from "nuqs";
import { useState, type ReactNode } from "react";
import { groupEventTypes, searchEventTypes, useEventTypes } from "@/components/shared/event-types";
import { Card, Section } from "@/components/ui/card";
import { cn } from "@/components/ui/cn";
import { SearchInput } from "@/components/ui/input";
import { JsonViewer } from "@/components/ui/json-viewer";
import { Link } from "@/components/ui/link";
import { PageHeader } from "@/components/ui/page-header";
import { NoMatchState, QueryState } from "@/components/ui/states";
import type { EventType } from "@/lib/log/events/schemas";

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

function CatalogueEntry({ type }: { type: EventType }): ReactNode {
  const [open, setOpen] = useState(false);
  const { raw, ...example } = type.example;
  return (
    <li>
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="flex w-full gap-2 px-3 py-2.5 text-left -outline-offset-2 hover:bg-ink/3"
      >
        <ChevronRight className={cn("mt-0.5 size-4 shrink-0 text-muted", open && "rotate-90")} />
        <span className="grid min-w-0 flex-1 items-baseline gap-x-4 md:grid-cols-[15rem_1fr]">
          <span className="font-mono text-xs font-medium">{type.name}</span>
          <span className="text-muted">{type.description}</span>
        </span>
      </button>
      {open && (
        <div className="space-y-2 px-4 pb-4 md:pl-9">
          <p>
            {type.meta_field ? (
              <>
                From Meta&apos;s field <code className="inline-code">{type.meta_field}</code>.
              </>
            ) : (
              "Raised by Postern."
            )}{" "}
            <Link href={`/events?type=${type.name}`} className="link">
              See your events of this type
            </Link>
          </p>
          <JsonViewer label={`Example of ${type.name}`} text={JSON.stringify(example)} className="max-h-96" />
        </div>
      )}
    </li>
  );
}
