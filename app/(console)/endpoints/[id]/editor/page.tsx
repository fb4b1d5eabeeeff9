import type { Metadata } from "next";
import type { ReactNode } from "react";
import { EditorPage } from "@/components/endpoints/editor/editor-page";

export const metadata: Metadata = { title: "Filter and transform" };

export default async function Page({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  return <EditorPage id={(await params).id} />;
}
