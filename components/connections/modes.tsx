import { Check, Minus } from "lucide-react";
import type { ReactNode } from "react";
import { Callout } from "@/components/ui/callout";
import type { Connection, Mode } from "@/lib/ingest/connections/schemas";

interface ModeInfo {
  label: string;
  summary: string;
  keeps: string[];
  givesUp: string[];
}

export const MODE_INFO: Record<Mode, ModeInfo> = {
  inbox: {
    label: "Inbox",
    summary: "Postern stores everything.",
    keeps: [
      "Every event, and the inbox",
      "Retries, inspector and replay for your endpoints",
      "Sending through Postern",
    ],
    givesUp: ["Message content is on Postern's disk until retention erases it"],
  },
  forward: {
    label: "Forward",
    summary: "Stored, and sent on to your server.",
    keeps: [
      "Every event, and the inbox",
      "Retries, inspector and replay for your server",
      "Sending through Postern",
    ],
    givesUp: [
      "Message content is on Postern's disk until retention erases it",
      "One of the workspace's endpoints",
    ],
  },
  direct: {
    label: "Direct",
    summary: "Meta calls your server itself.",
    keeps: ["No message content on Postern's disk, ever", "Template and account events, relayed from memory"],
    givesUp: [
      "New events, the inbox and sending through Postern",
      "Postern's retries and replay: what your server misses for longer than Meta retries is lost",
    ],
  },
};

function Points({ title, icon, points }: { title: string; icon: ReactNode; points: string[] }): ReactNode {
  return (
    <div>
      <p className="mb-1.5 text-xs font-medium text-muted">{title}</p>
      <ul aria-label={title} className="space-y-1">
        {points.map((point) => (
          <li key={point} className="flex gap-2 [&>svg]:mt-0.5 [&>svg]:size-4 [&>svg]:shrink-0">
            {icon}
            {point}
          </li>
        ))}
      </ul>
    </div>
  );
}

function warningsFor({ mode: from, route }: Connection, to: Mode): string[] {
  const warnings = [
    from === "forward" &&
      to !== "forward" &&
      "The forwarding endpoint is deleted, and its unfinished deliveries are cancelled.",
    from === "direct" &&
      to !== "direct" &&
      "Meta stops calling your server, and Postern starts storing messages.",
    from !== "direct" && to === "direct" && "What is already stored stays until retention erases it.",
    from !== "direct" &&
      route.in_sync === false &&
      route.phone_number &&
      `This can replace the number's override to ${route.phone_number}.`,
  ];
  return warnings.filter((warning) => typeof warning === "string");
}

/** What `mode` keeps and gives up, and what the change to it does besides. */
export function ModeTrade({ connection, mode }: { connection: Connection; mode: Mode }): ReactNode {
  const { keeps, givesUp } = MODE_INFO[mode];
  const warnings = warningsFor(connection, mode);
  return (
    <>
      <div className="grid gap-4 rounded-lg border bg-canvas p-3 sm:grid-cols-2">
        <Points title="You keep" icon={<Check className="text-success" />} points={keeps} />
        <Points title="You give up" icon={<Minus className="text-danger" />} points={givesUp} />
      </div>
      {warnings.length > 0 && <Callout tone="warning">{warnings.join(" ")}</Callout>}
    </>
  );
}
