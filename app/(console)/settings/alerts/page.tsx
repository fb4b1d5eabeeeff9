import type { Metadata } from "next";

export { AlertSettings as default } from "@/components/alerts/alert-settings";

export const metadata: Metadata = { title: "Alerts" };
