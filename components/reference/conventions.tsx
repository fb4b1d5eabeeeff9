"use client";

import type { ReactNode } from "react";
import { Section } from "@/components/ui/card";
import { CopyField } from "@/components/ui/copy";
import { Description, DescriptionList } from "@/components/ui/description-list";
import { DOCUMENT_PATH } from "./api-document";

const RULES = {
  Keys: "Send Authorization: Bearer <key>. Keys are made in Settings, and may either read or write.",
  Lists:
    "Newest first, as data and next_cursor. Send that back as cursor for the next page. A filter takes repeated or comma-separated values.",
  Errors: "An error has a code, a message that says what to change, details and a request_id.",
  Retries: "Every POST takes an Idempotency-Key. For 24 hours the same request gets the first answer again.",
  Times: "Answers are ISO 8601 in UTC. You may send any offset, or a bare date.",
};

export function Conventions({ version }: { version: string }): ReactNode {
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
