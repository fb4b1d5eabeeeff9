import type { Metadata } from "next";
import type { ReactNode } from "react";
import { KeysPage } from "@/components/settings/keys-page";

export const metadata: Metadata = { title: "API keys" };

export default function Page(): ReactNode {
  return <KeysPage />;
}
