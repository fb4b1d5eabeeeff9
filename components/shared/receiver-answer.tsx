import type { ReactNode } from "react";
import { Callout } from "@/components/ui/callout";
import { CodeBlock } from "@/components/ui/code-block";
import { formatDuration } from "@/components/ui/format";
import type { ShownAnswer } from "@/lib/base/http/answer";
import { resultOf } from "./delivery-status";

export function headerLines(headers: Record<string, string>): string {
  return Object.entries(headers)
    .map(([name, value]) => `${name}: ${value}`)
    .join("\n");
}

interface ReceiverAnswerProps {
  answer: Omit<ShownAnswer, "response_headers">;
  action?: ReactNode;
}

/** What a receiver made of an attempt, a ping or a test, and what to do about it. */
export function ReceiverAnswer({ answer, action }: ReceiverAnswerProps): ReactNode {
  return (
    <div className="space-y-2">
      <Callout tone={answer.succeeded ? "success" : "danger"} title={answer.explanation} action={action}>
        {answer.fix && (
          <p>
            <span className="font-medium">Likely fix: </span>
            {answer.fix}
          </p>
        )}
        <p className="mt-1 font-mono text-xs text-muted">
          {resultOf(answer)} · {formatDuration(answer.duration_ms)}
        </p>
      </Callout>
      {answer.body_excerpt && (
        <CodeBlock wrap captioned label="Response body" code={answer.body_excerpt} className="max-h-40" />
      )}
    </div>
  );
}
