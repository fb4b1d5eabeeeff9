import {
  ArrowLeftRight,
  CircleAlert,
  KeyRound,
  LogOut,
  Plus,
  Settings,
  Store,
  SunMoon,
  UserPlus,
  Webhook,
  type LucideIcon,
} from "lucide-react";
import { useTheme } from "next-themes";
import { toast } from "sonner";
import { signOut } from "@/components/api/login";
import { useMe, type Permission } from "@/components/api/me";
import { switchWorkspace } from "@/components/api/workspace";
import { useSettingsPages } from "@/components/settings/settings-tabs";
import { CLIENT_LOOKS } from "@/components/shared/clients";
import { useEndpoints } from "@/components/shared/endpoints";
import { offeredTo } from "@/components/shared/offered-pages";
import { useNavigate } from "@/components/ui/link";
import { lookUp } from "./look-up";
import { MAIN_PAGES, REFERENCE_PAGES, type Destination } from "./navigation";
import { useFoundClients } from "./use-found-clients";

interface PaletteCommand {
  id: string;
  label: string;
  detail?: string;
  /** Other words that find it. */
  keywords?: string;
  icon: LucideIcon;
  run: () => void;
}

interface CommandGroup {
  heading: string;
  commands: PaletteCommand[];
}

const ACTIONS: (Destination & { needs: Permission; keywords?: string })[] = [
  { href: "/endpoints?add=1", label: "Add an endpoint", icon: Plus, needs: "operate" },
  { href: "/clients?add=1", label: "Add a client", icon: Plus, needs: "configure" },
  { href: "/sources?add=1", label: "Add a source", icon: Plus, needs: "operate" },
  {
    href: "/connections?add=1",
    label: "Import numbers",
    icon: Plus,
    needs: "operate",
    keywords: "add connection",
  },
  {
    href: "/settings/members?add=1",
    label: "Invite someone",
    icon: UserPlus,
    needs: "own",
    keywords: "add member user invitation",
  },
  { href: "/settings/keys?add=1", label: "Create an API key", icon: KeyRound, needs: "configure" },
  {
    href: "/deliveries?status=dead&resolution=open",
    label: "Show dead deliveries",
    icon: CircleAlert,
    needs: "read",
  },
];

/** What the palette offers for `search`, the likeliest first. */
export function useCommands(search: string): CommandGroup[] {
  const navigate = useNavigate();
  const me = useMe();
  const { permissions, workspace, workspaces } = me;
  const clients = useFoundClients(search);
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
  const matches = ({ label, detail = "", keywords = "" }: PaletteCommand): boolean =>
    words.every((word) => `${label} ${detail} ${keywords}`.toLowerCase().includes(word));

  const found = [
    {
      heading: "Pages",
      commands: [...offeredTo(me, MAIN_PAGES), ...REFERENCE_PAGES, ...(search ? settings : [])]
        .map(go)
        .filter(matches),
    },
    {
      heading: "Actions",
      commands: [
        ...offeredTo(me, ACTIONS)
          .filter(({ needs }) => permissions.includes(needs))
          .map(go),
        {
          id: "theme",
          label: `Switch to the ${otherTheme} theme`,
          icon: SunMoon,
          run: () => setTheme(otherTheme),
        },
        { id: "sign-out", label: "Sign out", keywords: "signout logout", icon: LogOut, run: signOut },
      ].filter(matches),
    },
    {
      heading: "Workspaces",
      commands: workspaces
        .filter(({ id }) => id !== workspace.id)
        .map(({ id, name }) => ({
          id,
          label: `Switch to ${name}`,
          keywords: "workspaces",
          icon: ArrowLeftRight,
          run: () => switchWorkspace(id),
        }))
        .filter((command) => matches(command) || command.id === search.toLowerCase()),
    },
    {
      heading: "Clients",
      commands: clients.map(({ id, name, health }) => ({
        id: `client ${id}`,
        label: name,
        detail: CLIENT_LOOKS[health][0],
        icon: Store,
        run: () => switchWorkspace(id),
      })),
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

  const { href, ...look } = lookUp(search);
  function run(): void {
    if (typeof href === "string") navigate(href);
    else href().then(navigate, (error: Error) => toast.error(error.message));
  }
  // Clients are found a moment late. With a new id this loses the selection, which goes back to the first command.
  const id = `look-up after ${clients[0]?.id}`;
  const lookUpGroup = { heading: "Look up", commands: [{ ...look, id, run }] };
  // A number is a seq or a phone number, even when an endpoint's port happens to contain it.
  const isNumber = /^[#+(\d][\d\s().-]*$/.test(search);
  const isAccountId = clients.some(({ waba_ids }) => waba_ids.includes(search));
  return isNumber && !isAccountId ? [lookUpGroup, ...found] : [...found, lookUpGroup];
}
