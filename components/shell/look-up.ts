import {
  Activity,
  Inbox,
  Phone,
  RadioTower,
  RotateCcw,
  ScrollText,
  Search,
  Send,
  type LucideIcon,
} from "lucide-react";
import { api } from "@/components/api/client";
import { withQuery } from "@/components/api/urls";
import { normalizeId } from "@/lib/base/input";

interface LookUp {
  label: string;
  icon: LucideIcon;
  /** A function where the API must first be asked. It rejects with words for the person. */
  href: string | (() => Promise<string>);
}

async function threadOfContact(id: string): Promise<string> {
  const contact = await api.get("/v1/contacts/{id}", { path: { id } });
  const { data } = await api.get("/v1/conversations", { query: { contact_id: [contact.id], limit: 1 } });
  if (!data[0]) throw new Error("This contact has no conversation of their own.");
  return `/inbox?conversation=${data[0].id}`;
}

async function threadOfMessage(id: string): Promise<string> {
  const { conversation_id, wamid } = await api.get("/v1/messages/{id}", { path: { id } });
  return conversation_id
    ? `/inbox?conversation=${conversation_id}&message=${id}`
    : withQuery("/events", { q: wamid });
}

function changesBy(id: string): LookUp {
  return {
    href: `/settings/audit?actor_id=${id}`,
    label: `Show the changes made by ${id}`,
    icon: ScrollText,
  };
}

const BY_PREFIX: Record<string, (id: string) => LookUp> = {
  evt: (id) => ({ href: `/events?event=${id}`, label: `Open the event ${id}`, icon: Activity }),
  dlv: (id) => ({ href: `/deliveries?delivery=${id}`, label: `Inspect the delivery ${id}`, icon: Send }),
  rpl: (id) => ({
    href: `/deliveries?replay_id=${id}`,
    label: `Show the deliveries of ${id}`,
    icon: RotateCcw,
  }),
  src: (id) => ({ href: "/sources", label: `Show the source ${id}`, icon: RadioTower }),
  conn: (id) => ({ href: `/connections?connection=${id}`, label: `Open the connection ${id}`, icon: Phone }),
  cnv: (id) => ({ href: `/inbox?conversation=${id}`, label: `Open the conversation ${id}`, icon: Inbox }),
  con: (id) => ({
    href: () => threadOfContact(id),
    label: `Open the latest conversation with ${id}`,
    icon: Inbox,
  }),
  msg: (id) => ({ href: () => threadOfMessage(id), label: `Open the message ${id}`, icon: Inbox }),
  key: changesBy,
  usr: changesBy,
  prt: changesBy,
};

/** Where a pasted id leads, with any quotes around it. Anything else is searched for among the events. */
export function lookUp(search: string): LookUp {
  const bare = normalizeId(search.replace(/^["'`]|["'`],?$/g, ""));
  const [id = "", prefix = ""] = /^([a-z]{3,4})_[0-9A-Z]{26}$/.exec(bare) ?? [];
  return (
    BY_PREFIX[prefix]?.(id) ?? {
      href: withQuery("/events", { q: search }),
      label: `Search events for “${search}”`,
      icon: Search,
    }
  );
}
