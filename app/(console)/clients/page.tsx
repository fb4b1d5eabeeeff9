import type { Metadata } from "next";

export { ClientsPage as default } from "@/components/clients/clients-page";

export const metadata: Metadata = { title: "Clients" };
