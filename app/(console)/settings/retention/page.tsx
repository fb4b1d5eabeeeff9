import type { Metadata } from "next";

export { RetentionSettings as default } from "@/components/retention/retention-settings";

export const metadata: Metadata = { title: "Retention" };
