import type { Metadata } from "next";

export { AutomationsPage as default } from "@/components/automations/automations-page";

export const metadata: Metadata = { title: "Automations" };
