import {
  Activity,
  CircleAlert,
  Plus,
  RadioTower,
  RotateCcw,
  Search,
  Send,
  Settings,
  SunMoon,
  Webhook,
  type LucideIcon,
} from "lucide-react";
import { useTheme } from "next-themes";
import { useCan } from "@/components/api/me";
import { withQuery } from "@/components/api/urls";
import { useSettingsPages } from "@/components/settings/settings-tabs";
import { useEndpoints } from "@/components/shared/endpoints";
import { useNavigate } from "@/components/ui/link";
import { normalizeId } from "@/lib/base/input";
import { MAIN_PAGES, REFERENCE_PAGES, type Destination } from "./navigation";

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
function lookUp(search: string): Destination {
  const [id = "", prefix = ""] = /^([a-z]{3})_[0-9A-Z]{26}$/.exec(normalizeId(search)) ?? [];
  return (
    BY_PREFIX[prefix]?.(id) ?? {
      href: withQuery("/events", { q: search }),
      label: `Search events for “${search}”`,
      icon: Search,
    }
  );
}

interface PaletteCommand {
  id: string;
  label: string;
  detail?: string;
  icon: LucideIcon;
  run: () => void;
}

interface CommandGroup {
  heading: string;
  commands: PaletteCommand[];
}

const READER_ACTIONS = [
  { href: "/deliveries?status=dead", label: "Show dead deliveries", icon: CircleAlert },
];
const OPERATOR_ACTIONS = [
  { href: "/endpoints?add=1", label: "Add an endpoint", icon: Plus },
  { href: "/sources?add=1", label: "Add a source", icon: Plus },
];

/** What the palette offers for `search`, the likeliest first. */
export function useCommands(search: string): CommandGroup[] {
  const navigate = useNavigate();
  const canOperate = useCan("operate");
  const { resolvedTheme, setTheme } = useTheme();
  const settings = useSettingsPages().map((page) => ({ ...page, detail: "Settings", icon: Settings }));
  const endpoints = useEndpoints().data?.data ?? [];

  const go = ({ href, ...look }: Destination & { detail?: string }): PaletteCommand => ({
    ...look,
    id: href,
    run: () => navigate(href),
  });
  const otherTheme = resolvedTheme === "dark" ? "light" : "dark";
  const words = search.toLowerCase().split(/\s+/);
  const matches = ({ label, detail = "" }: PaletteCommand): boolean =>
    words.every((word) => `${label} ${detail}`.toLowerCase().includes(word));

  const found = [
    {
      heading: "Pages",
      commands: [...MAIN_PAGES, ...REFERENCE_PAGES, ...(search ? settings : [])].map(go).filter(matches),
    },
    {
      heading: "Actions",
      commands: [
        ...[...(canOperate ? OPERATOR_ACTIONS : []), ...READER_ACTIONS].map(go),
        {
          id: "theme",
          label: `Switch to the ${otherTheme} theme`,
          icon: SunMoon,
          run: () => setTheme(otherTheme),
        },
      ].filter(matches),
    },
    {
      heading: "Endpoints",
      commands: endpoints
        .map(({ id, url, description }) =>
          go({
            href: `/endpoints/${id}`,
            label: description || url,
            detail: description ? url : undefined,
            icon: Webhook,
          }),
        )
        .filter((command) => matches(command) || command.id === `/endpoints/${search.toLowerCase()}`),
    },
  ].filter((group) => group.commands.length > 0);
  if (!search) return found;

  const lookUpGroup = { heading: "Look up", commands: [go(lookUp(search))] };
  // A number is a seq or a phone number, even when an endpoint's port happens to contain it.
  return /^[#+(\d][\d\s().-]*$/.test(search) ? [lookUpGroup, ...found] : [...found, lookUpGroup];
}
