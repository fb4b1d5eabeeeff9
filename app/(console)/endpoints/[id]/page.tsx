import type { Metadata } from "next";
import type { ReactNode } from "react";
import { EndpointPage } from "@/components/endpoints/endpoint-page";

export const metadata: Metadata = { title: "Endpoint" };

export default async function Page({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  return <EndpointPage id={(await params).id} />;
}
