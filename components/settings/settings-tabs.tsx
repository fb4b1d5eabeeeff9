"use client";

import type { ReactNode } from "react";
import { NavTabs } from "@/components/ui/tabs";
import { useSettingsPages } from "./use-settings-pages";

export function SettingsTabs(): ReactNode {
  return <NavTabs label="Settings" links={useSettingsPages()} />;
}
