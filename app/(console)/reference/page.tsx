import type { Metadata } from "next";

export { ReferencePage as default } from "@/components/reference/reference-page";

export const metadata: Metadata = { title: "API reference" };
