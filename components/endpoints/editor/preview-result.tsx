"use client";

import type { ReactNode } from "react";
import { headerLines } from "@/components/shared/receiver-answer";
import { Callout } from "@/components/ui/callout";
import { CodeBlock } from "@/components/ui/code-block";
import { Disclosure } from "@/components/ui/disclosure";
import { JsonViewer } from "@/components/ui/json-viewer";
import { QueryState } from "@/components/ui/states";
import type { Endpoint, Preview } from "@/lib/delivery/endpoints/schemas";
import { usePreview } from "./use-trials";

function Verdict({ preview: { error, matches, why_not } }: { preview: Preview }): ReactNode {
  if (!matches)
    return (
      <Callout role="status" title="This event would not be sent">
        {why_not}
      </Callout>
    );
  if (error === null) return <Callout role="status" tone="success" title="This event would be sent" />;
  return (
    <Callout role="status" tone="danger" title="The transform fails on this event">
      No request would be made, and the delivery would be retried.
    </Callout>
  );
}

export function PreviewResult({ preview }: { preview: Preview }): ReactNode {
  const { body, headers, logs } = preview;
  return (
    <>
      <Verdict preview={preview} />
      {body !== null && <JsonViewer captioned label="Body" text={body} className="max-h-64" />}
      {logs.length > 0 && (
        <CodeBlock wrap captioned label="Logs" code={logs.join("\n")} className="max-h-40" />
      )}
      {body !== null && (
        <CodeBlock wrap captioned label="Headers" code={headerLines(headers)} className="max-h-32" />
      )}
    </>
  );
}

/** For a format whose body is not the envelope, since a transform then reads something else than a filter does. */
export function TransformInput({ endpoint, eventId }: { endpoint: Endpoint; eventId: string }): ReactNode {
  const query = usePreview(endpoint, eventId, { filter: null, transform: null });
  return (
    <Disclosure summary={`What the transform gets in the ${endpoint.format} format`}>
      <QueryState query={query}>
        {({ body, why_not }) =>
          body === null ? (
            why_not
          ) : (
            <JsonViewer label="Input of the transform" text={body} className="max-h-64" />
          )
        }
      </QueryState>
    </Disclosure>
  );
}
