"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { editorHref } from "@/components/shared/endpoints";
import { headerLines, ReceiverAnswer } from "@/components/shared/receiver-answer";
import { ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { CodeBlock } from "@/components/ui/code-block";
import { CopyButton } from "@/components/ui/copy";
import { JsonViewer } from "@/components/ui/json-viewer";
import { SheetSection } from "@/components/ui/row-sheet";
import { LoadingState } from "@/components/ui/states";
import { Tab, TabList, TabPanel, Tabs } from "@/components/ui/tabs";
import { Tooltip } from "@/components/ui/tooltip";
import type { Attempt, Delivery } from "@/lib/delivery/history/schemas";
import { curlCommand } from "./curl-command";

export function AttemptDetail({ delivery, attempt }: { delivery: Delivery; attempt: Attempt }): ReactNode {
  if (attempt.error !== "transform_error") return <SentAttempt deliveryId={delivery.id} attempt={attempt} />;
  return (
    <SheetSection title={`Attempt ${attempt.number}`}>
      <ReceiverAnswer
        answer={attempt}
        action={
          <ButtonLink size="sm" href={editorHref(delivery.endpoint_id, delivery.event_id)}>
            Open in the editor
          </ButtonLink>
        }
      />
    </SheetSection>
  );
}

function SentAttempt({ deliveryId, attempt }: { deliveryId: string; attempt: Attempt }): ReactNode {
  const body = useQuery({
    // Not keyed by its path, so that reloading the deliveries does not fetch megabytes again.
    queryKey: ["delivery body", deliveryId, attempt.number],
    queryFn: ({ signal }) =>
      api.getText(
        "/v1/webhook-deliveries/{id}/body",
        { path: { id: deliveryId }, query: { attempt: attempt.number } },
        { signal },
      ),
    staleTime: Infinity,
    gcTime: 0,
  });
  const sent = body.data;

  return (
    <SheetSection
      title={`Attempt ${attempt.number}`}
      actions={
        <Tooltip content="The same bytes and signature. Receivers refuse a timestamp over 5 minutes old, and custom header values are masked.">
          <CopyButton size="sm" disabled={sent === undefined} value={() => curlCommand(attempt, sent ?? "")}>
            Copy as curl
          </CopyButton>
        </Tooltip>
      }
    >
      <Tabs defaultValue="response">
        <TabList aria-label="Side of the attempt">
          <Tab value="response">Response</Tab>
          <Tab value="request">Request</Tab>
        </TabList>
        <TabPanel value="response" className="space-y-2">
          <ReceiverAnswer answer={attempt} />
          {attempt.response_headers && (
            <CodeBlock wrap captioned label="Response headers" code={headerLines(attempt.response_headers)} />
          )}
        </TabPanel>
        <TabPanel value="request" className="space-y-2">
          <CodeBlock
            wrap
            captioned
            label="Request headers"
            code={`POST ${attempt.url}\n${headerLines(attempt.request_headers)}`}
          />
          {sent !== undefined && (
            <JsonViewer
              captioned
              label={attempt.is_transformed ? "Request body, as transformed" : "Request body"}
              text={sent}
            />
          )}
          {body.isPending && <LoadingState rows={2} />}
          {body.error && <Callout title="The body cannot be shown">{body.error.message}</Callout>}
        </TabPanel>
      </Tabs>
    </SheetSection>
  );
}
