import type { Metadata } from "next";

export { ConnectionsPage as default } from "@/components/connections/connections-page";

export const metadata: Metadata = { title: "Connections" };
