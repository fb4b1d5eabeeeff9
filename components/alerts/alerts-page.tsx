"use client";

import type { ReactNode } from "react";
import { PageHeader } from "@/components/ui/page-header";
import { AlertHistory } from "./alert-history";
import { Channels } from "./channels";
import { EmailSettings } from "./email-settings";
import { OpenAlerts } from "./open-alerts";

export function AlertsPage(): ReactNode {
  return (
    <>
      <PageHeader title="Alerts" description="What needs a person, and who is told." />
      <OpenAlerts />
      <Channels />
      <EmailSettings />
      <AlertHistory />
    </>
  );
}
