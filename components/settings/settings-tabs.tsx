"use client";

import type { ReactNode } from "react";
import { useMe, type Permission } from "@/components/api/me";
import { offeredTo } from "@/components/shared/offered-pages";
import { NavTabs } from "@/components/ui/tabs";

const PAGES: { href: string; label: string; needs?: Permission }[] = [
  { href: "/settings/retention", label: "Retention" },
  { href: "/settings/keys", label: "API keys", needs: "configure" },
  { href: "/settings/members", label: "Members" },
  { href: "/settings/audit", label: "Audit log" },
  { href: "/settings/workspace", label: "Workspace" },
  { href: "/settings/account", label: "Your account" },
];

/** The pages of Settings that this person may open. */
export function useSettingsPages(): { href: string; label: string }[] {
  const me = useMe();
  return offeredTo(me, PAGES).filter(({ needs = "read" }) => me.permissions.includes(needs));
}

export function SettingsTabs(): ReactNode {
  return <NavTabs label="Settings" links={useSettingsPages()} />;
}
