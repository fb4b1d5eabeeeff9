import { formatCount, formatNumber } from "@/components/ui/format";
import type { ClientHealth, ClientHealthPage } from "@/lib/monitoring/clients/schemas";
import type { Maybe } from "./concern";

function troubleOf({ name, health, dead, backlog }: ClientHealth): string {
  if (health === "dead") return `${name} has ${formatCount(dead, "dead delivery", "dead deliveries")}.`;
  return `${name} has ${formatNumber(backlog)} waiting${health === "failing" ? " for a failing endpoint" : ""}.`;
}

/** One for all clients, however many are in trouble. `data` has the worst few. */
export function clientConcern({ data, unhealthy }: ClientHealthPage): Maybe {
  const worst = data.filter(({ health }) => health !== "healthy");
  const others = unhealthy - worst.length;
  return (
    unhealthy > 0 && {
      kind: "clients",
      subjectId: "clients",
      tone: worst[0]?.health === "dead" ? "danger" : "warning",
      title: `${formatCount(unhealthy, "client is", "clients are")} in trouble`,
      remedy: worst.map(troubleOf).join(" ") + (others > 0 ? ` And ${formatNumber(others)} more.` : ""),
      action: { label: "See clients", href: "/clients" },
    }
  );
}
