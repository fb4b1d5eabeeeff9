import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AccountPage } from "@/components/settings/account-page";

export const metadata: Metadata = { title: "Your account" };

export default function Page(): ReactNode {
  return <AccountPage />;
}
