"use client";

import { useQueryState } from "nuqs";
import { useEffect, useRef, type ReactNode } from "react";
import { useApiQuery } from "@/components/api/use-api";
import { Section } from "@/components/ui/card";
import { CopyField } from "@/components/ui/copy";
import { Description, DescriptionList } from "@/components/ui/description-list";
import { PageHeader } from "@/components/ui/page-header";
import { QueryState } from "@/components/ui/states";
import { asApiDocument, DOCUMENT_PATH, entriesOf, type ApiDocument } from "./api-document";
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
  const content = useRef<HTMLDivElement>(null);
  const focusContent = (): void => content.current?.focus({ preventScroll: true });
  useEffect(() => {
    if (selectedId) focusContent();
  }, [selectedId]);
  return (
    <div className="grid grid-cols-1 items-start gap-6 lg:grid-cols-[17rem_minmax(0,1fr)]">
      <EntryIndex entries={entries} selectedId={entry?.id} onFollow={focusContent} />
      <div
        ref={content}
        role="group"
        aria-label={entry?.title ?? "Conventions"}
        tabIndex={-1}
        className="min-w-0 space-y-4 outline-none"
      >
        {entry ? (
          <EntryDetail key={entry.id} document={document} entry={entry} />
        ) : (
          <Conventions version={document.info.version} />
        )}
      </div>
    </div>
  );
}

const RULES = {
  Keys: "Send Authorization: Bearer <key>. Keys are made in Settings, and may either read or write.",
  Lists:
    "Newest first, as data and next_cursor. Send that back as cursor for the next page. A filter takes repeated or comma-separated values.",
  Errors: "An error has a code, a message that says what to change, details and a request_id.",
  Retries: "Every POST takes an Idempotency-Key. For 24 hours the same request gets the first answer again.",
  Times: "Answers are ISO 8601 in UTC. You may send any offset, or a bare date.",
};

function Conventions({ version }: { version: string }): ReactNode {
  return (
    <Section title="Conventions" description={`Version ${version}`}>
      <DescriptionList>
        {Object.entries(RULES).map(([term, rule]) => (
          <Description key={term} term={term}>
            {rule}
          </Description>
        ))}
        <Description term="OpenAPI 3.1">
          <CopyField label="the document's address" value={location.origin + DOCUMENT_PATH} />
        </Description>
      </DescriptionList>
    </Section>
  );
}
