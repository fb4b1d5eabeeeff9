import type { Metadata } from "next";
import type { ReactNode } from "react";
import { searchParam, type SignedOutPageProps } from "@/app/(signed-out)/search-params";
import { PortalPage, VisitEnded } from "@/components/signed-out/portal-page";

export const metadata: Metadata = { title: "Portal" };

export default async function Page(props: SignedOutPageProps): Promise<ReactNode> {
  const token = (await searchParam(props, "token"))?.trim();
  return token ? <PortalPage token={token} /> : <VisitEnded />;
}
