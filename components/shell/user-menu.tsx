"use client";

import { Ellipsis, LogOut, Monitor, Moon, Sun, UserRound } from "lucide-react";
import { useTheme } from "next-themes";
import type { ReactNode } from "react";
import { signOut } from "@/components/api/login";
import { useMe } from "@/components/api/me";
import { Link } from "@/components/ui/link";
import {
  Menu,
  MenuItem,
  MenuLabel,
  MenuRadioGroup,
  MenuRadioItem,
  MenuSeparator,
} from "@/components/ui/menu";

const THEMES = [
  { value: "light", label: "Light", icon: Sun },
  { value: "dark", label: "Dark", icon: Moon },
  { value: "system", label: "Same as the system", icon: Monitor },
];

export function UserMenu({ onNavigate }: { onNavigate?: () => void }): ReactNode {
  const { user, portal_ends_at } = useMe();
  const { theme, setTheme } = useTheme();
  const name = user.name || user.email;
  return (
    <Menu
      side="top"
      align="start"
      className="min-w-56"
      trigger={
        <button
          type="button"
          aria-label={`Account: ${name}`}
          className="flex h-10 w-full items-center gap-2.5 rounded-md px-2 hover:bg-white/5"
        >
          <span
            aria-hidden
            className="grid size-6 shrink-0 place-items-center rounded-full bg-accent-soft text-xs font-semibold text-accent uppercase"
          >
            {[...name][0]}
          </span>
          <span className="truncate">{name}</span>
          <Ellipsis className="ml-auto size-4 shrink-0 text-muted" />
        </button>
      }
    >
      {!portal_ends_at && (
        <>
          <MenuItem asChild onSelect={onNavigate}>
            <Link href="/settings/account">
              <UserRound />
              Your account
            </Link>
          </MenuItem>
          <MenuSeparator />
        </>
      )}
      <MenuLabel>Theme</MenuLabel>
      <MenuRadioGroup value={theme} onValueChange={setTheme}>
        {THEMES.map(({ value, label, icon: Icon }) => (
          <MenuRadioItem key={value} value={value}>
            <Icon />
            {label}
          </MenuRadioItem>
        ))}
      </MenuRadioGroup>
      <MenuSeparator />
      <MenuItem onSelect={signOut}>
        <LogOut />
        {portal_ends_at ? "End this visit" : "Sign out"}
      </MenuItem>
    </Menu>
  );
}
