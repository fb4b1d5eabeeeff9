import type { Metadata } from "next";
import type { ReactNode } from "react";
import { WorkspacePage } from "@/components/settings/workspace-page";

export const metadata: Metadata = { title: "Workspace" };

export default function Page(): ReactNode {
  return <WorkspacePage />;
}
