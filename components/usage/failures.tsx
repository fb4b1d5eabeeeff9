"use client";

import type { ReactNode } from "react";
import { Section } from "@/components/ui/card";
import { formatNumber } from "@/components/ui/format";
import { QueryState } from "@/components/ui/states";
import { UNKNOWN } from "@/lib/monitoring/reports/schemas";
import { explainMetaError, type MetaErrorExplanation } from "@/lib/whatsapp/error-codes";
import { shareOf } from "./funnel";
import { useReport, type UsageFilters } from "./use-usage";

function explain(code: string): MetaErrorExplanation {
  if (code === UNKNOWN)
    return {
      title: "Meta gave no cause",
      advice: "Send it again later. If it keeps failing, check the number in WhatsApp Manager.",
    };
  return (
    explainMetaError(Number(code)) ?? {
      title: "A cause that Postern does not know",
      advice:
        "Look the code up in Meta's list of error codes. The failed message in the Inbox has Meta's own words.",
    }
  );
}

export function Failures({ filters }: { filters: UsageFilters }): ReactNode {
  const query = useReport("error_code", filters.params);
  return (
    <Section flush title="Failures by cause" description="The commonest first, with what to do about each.">
      <QueryState query={query}>
        {({ data, total }) =>
          total.failed === 0 ? (
            <p className="p-4 text-muted">None of these messages failed.</p>
          ) : (
            <ul className="divide-y">
              {data.map(
                ({ key, failed }) =>
                  key !== null && <Cause key={key} code={key} count={failed} of={total.failed} />,
              )}
            </ul>
          )
        }
      </QueryState>
    </Section>
  );
}

function Cause({ code, count, of }: { code: string; count: number; of: number }): ReactNode {
  const { title, advice } = explain(code);
  return (
    <li className="flex items-start justify-between gap-6 px-4 py-3">
      <div className="min-w-0 wrap-anywhere">
        <p className="font-medium">
          {title}{" "}
          {code !== UNKNOWN && <span className="ml-1 font-mono text-xs font-normal text-muted">{code}</span>}
        </p>
        <p className="text-muted">{advice}</p>
      </div>
      <p className="shrink-0 text-right tabular-nums">
        <span className="block font-semibold">{formatNumber(count)}</span>
        <span className="text-xs text-muted">{shareOf(count, of)} of failures</span>
      </p>
    </li>
  );
}
