import { Activity, RadioTower, RotateCcw, Search, Send } from "lucide-react";
import { withQuery } from "@/components/api/urls";
import { normalizeId } from "@/lib/base/input";
import type { Destination } from "./navigation";

const BY_PREFIX: Record<string, (id: string) => Destination> = {
  evt: (id) => ({ href: `/events?event=${id}`, label: `Open the event ${id}`, icon: Activity }),
  dlv: (id) => ({ href: `/deliveries?delivery=${id}`, label: `Inspect the delivery ${id}`, icon: Send }),
  rpl: (id) => ({
    href: `/deliveries?replay_id=${id}`,
    label: `Show the deliveries of ${id}`,
    icon: RotateCcw,
  }),
  src: (id) => ({ href: "/sources", label: `Show the source ${id}`, icon: RadioTower }),
};

/** Where a pasted id leads. Anything else is searched for among the events. */
export function lookUp(search: string): Destination {
  const [id = "", prefix = ""] = /^([a-z]{3})_[0-9A-Z]{26}$/.exec(normalizeId(search)) ?? [];
  return (
    BY_PREFIX[prefix]?.(id) ?? {
      href: withQuery("/events", { q: search }),
      label: `Search events for “${search}”`,
      icon: Search,
    }
  );
}
