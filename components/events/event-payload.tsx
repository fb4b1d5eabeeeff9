"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { JsonViewer } from "@/components/ui/json-viewer";
import { QueryState } from "@/components/ui/states";
import { Tab, TabList, TabPanel, Tabs } from "@/components/ui/tabs";
import { envelopeSchema } from "@/lib/log/events/schemas";
import { JsonObject, member, type Json } from "@/lib/whatsapp/json/value";

/** Leaves out what the API adds to the envelope, and `raw`, which has a tab of its own. */
function envelopeIn(detail: Json): Json {
  const members = detail instanceof JsonObject ? [...detail.members] : [];
  return new JsonObject(new Map(members.filter(([key]) => key in envelopeSchema.shape && key !== "raw")));
}

function rawIn(detail: Json): Json {
  return member(detail, "raw") ?? null;
}

export function EventPayload({ id, className }: { id: string; className?: string }): ReactNode {
  return (
    <Tabs defaultValue="envelope">
      <TabList aria-label="Payload">
        <Tab value="envelope">Envelope</Tab>
        <Tab value="raw">Meta&apos;s raw body</Tab>
      </TabList>
      <TabPanel value="envelope" tabIndex={-1}>
        <Part id={id} raw={false} className={className} />
      </TabPanel>
      <TabPanel value="raw" tabIndex={-1}>
        <Part id={id} raw className={className} />
      </TabPanel>
    </Tabs>
  );
}

function Part({ id, raw, className }: { id: string; raw: boolean; className?: string }): ReactNode {
  const query = useQuery({
    queryKey: ["event text", id, raw],
    queryFn: ({ signal }) =>
      api.getText("/v1/events/{id}", { path: { id }, query: { include_raw: raw } }, { signal }),
    staleTime: Infinity,
    gcTime: 0,
  });
  return (
    <QueryState query={query}>
      {(text) =>
        text.endsWith(',"raw":null}') ? (
          <p className="text-muted">
            This event has no raw body: Postern raised it, could not parse it, or has erased it.
          </p>
        ) : (
          <JsonViewer
            text={text}
            label={raw ? "Raw body" : "Envelope"}
            pick={raw ? rawIn : envelopeIn}
            className={className}
          />
        )
      }
    </QueryState>
  );
}
