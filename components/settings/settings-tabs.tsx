"use client";

import type { ReactNode } from "react";
import { useMe, type Permission } from "@/components/api/me";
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
  const { permissions } = useMe();
  return PAGES.filter(({ needs = "read" }) => permissions.includes(needs));
}

export function SettingsTabs(): ReactNode {
  return <NavTabs label="Settings" links={useSettingsPages()} />;
}
