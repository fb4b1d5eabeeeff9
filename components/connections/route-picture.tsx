import { ArrowDown } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { cn } from "@/components/ui/cn";
import { LEVELS, type Connection, type Level, type Route } from "@/lib/ingest/connections/schemas";
import { MODE_INFO } from "./modes";

const LEVEL_LABELS: Record<Level, string> = {
  phone_number: "Number's override",
  whatsapp_business_account: "Account's override",
  application: "App's callback",
};

const LOOKS = {
  plain: "border-line-strong bg-surface",
  wanted: "border-accent/50 bg-accent-soft",
  right: "border-success/40 bg-success-soft",
  wrong: "border-danger/40 bg-danger-soft",
};

interface StopProps {
  name: string;
  detail?: string | null;
  look?: keyof typeof LOOKS;
}

function Stop({ name, detail, look = "plain" }: StopProps): ReactNode {
  return (
    <div className={cn("rounded-md border px-3 py-2", LOOKS[look])}>
      <p className="font-medium">{name}</p>
      {detail && (
        <p className={cn("text-xs wrap-anywhere", detail.startsWith("http") && "font-mono")}>{detail}</p>
      )}
    </div>
  );
}

function Arrow({ label }: { label: string }): ReactNode {
  return (
    <p className="flex items-center gap-1.5 px-2.5 py-1.5 text-xs text-muted">
      <ArrowDown aria-hidden className="size-3.5 shrink-0" />
      {label}
    </p>
  );
}

function Picture({ caption, children }: { caption: string; children: ReactNode }): ReactNode {
  return (
    <figure aria-label={caption} className="min-w-0 rounded-lg border bg-canvas p-3">
      <figcaption className="mb-2 text-xs font-medium text-muted">{caption}</figcaption>
      <Stop name="Meta" />
      {children}
    </figure>
  );
}

function arrivalOf({ mode, source_id, route }: Connection): StopProps {
  if (route.in_sync) return { name: mode === "direct" ? "Your server" : "Postern", look: "right" };
  if (route.url_in_force === null || route.app_subscribed === false)
    return { name: "Nowhere", look: "wrong" };
  return {
    name:
      route.url_in_force.includes(`/ingest/${source_id}`) && mode === "direct"
        ? "Postern, which relays it"
        : "Somewhere else",
    look: "wrong",
  };
}

function Levels({ route }: { route: Route }): ReactNode {
  return (
    <ol className="divide-y overflow-clip rounded-md border border-line-strong bg-surface">
      {LEVELS.map((level) => (
        <li key={level} className={cn("px-3 py-2", level !== route.in_force && "text-muted")}>
          <p className="flex items-center justify-between gap-2">
            <span className={cn(level === route.in_force && "font-medium")}>{LEVEL_LABELS[level]}</span>
            {level === route.in_force ? (
              <Badge tone="accent">In force</Badge>
            ) : (
              <span className="text-xs">{route[level] === null ? "Not set" : "Overridden"}</span>
            )}
          </p>
          {route[level] && <p className="font-mono text-xs wrap-anywhere">{route[level]}</p>}
        </li>
      ))}
    </ol>
  );
}

function InForce({ connection }: { connection: Connection }): ReactNode {
  const { route } = connection;
  return (
    <Picture caption="The route in force">
      <Arrow label="takes the first that is set" />
      {route.checked_at === null ? (
        <Stop name="Not known" detail="Meta's settings have not been read." />
      ) : (
        <>
          <Levels route={route} />
          <Arrow label={route.app_subscribed === false ? "but the app is not subscribed" : "and so calls"} />
          <Stop {...arrivalOf(connection)} />
        </>
      )}
    </Picture>
  );
}

function Wanted({
  connection: { mode, route, destination_url, format },
}: {
  connection: Connection;
}): ReactNode {
  const isDirect = mode === "direct";
  return (
    <Picture caption={`The route that ${MODE_INFO[mode].label.toLowerCase()} mode needs`}>
      <Arrow label={isDirect ? "calls, by the number's override" : "calls"} />
      <Stop name={isDirect ? "Your server" : "Postern"} detail={route.wanted_url} look="wanted" />
      {isDirect ? (
        <p className="mt-3 text-xs text-muted">
          Template and account events ignore overrides and go to the app&apos;s callback. If that is Postern,
          it relays them to your server from memory.
        </p>
      ) : (
        <>
          <Arrow label="stores the event, then delivers to" />
          <div className="space-y-1.5">
            {mode === "forward" && <Stop name={`Your server, as ${format}`} detail={destination_url} />}
            <Stop name="The inbox, and endpoints that subscribe" />
          </div>
        </>
      )}
    </Picture>
  );
}

export function RoutePicture({ connection }: { connection: Connection }): ReactNode {
  return (
    <div className="grid gap-3 sm:grid-cols-2">
      <InForce connection={connection} />
      <Wanted connection={connection} />
    </div>
  );
}
