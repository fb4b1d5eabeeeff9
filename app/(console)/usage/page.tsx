import type { Metadata } from "next";

export { UsagePage as default } from "@/components/usage/usage-page";

export const metadata: Metadata = { title: "Usage" };
