"use client";

import { useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { useApiQuery } from "@/components/api/use-api";
import { PageHeader } from "@/components/ui/page-header";
import { QueryState } from "@/components/ui/query-state";
import { asApiDocument, DOCUMENT_PATH, entriesOf, type ApiDocument } from "./api-document";
import { Conventions } from "./conventions";
import { EntryDetail } from "./entry-detail";
import { EntryIndex } from "./entry-index";

export function ReferencePage(): ReactNode {
  const query = useApiQuery(DOCUMENT_PATH, {}, { staleTime: Infinity });
  return (
    <>
      <PageHeader title="API reference" description="Everything the console does goes through this API." />
      <QueryState query={query}>{(answer) => <Reference document={asApiDocument(answer)} />}</QueryState>
    </>
  );
}

function Reference({ document }: { document: ApiDocument }): ReactNode {
  const [selectedId] = useQueryState("operation");
  const entries = entriesOf(document);
  const entry = entries.find(({ id }) => id === selectedId);
  return (
    <div className="grid grid-cols-1 items-start gap-6 lg:grid-cols-[17rem_minmax(0,1fr)]">
      <EntryIndex entries={entries} selectedId={entry?.id} />
      <div className="min-w-0 space-y-4">
        {entry ? (
          <EntryDetail key={entry.id} document={document} entry={entry} />
        ) : (
          <Conventions version={document.info.version} />
        )}
      </div>
    </div>
  );
}
