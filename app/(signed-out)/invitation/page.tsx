import type { Metadata } from "next";
import type { ReactNode } from "react";
import { searchParam, type SignedOutPageProps } from "@/app/(signed-out)/search-params";
import { InvitationPage } from "@/components/signed-out/invitation-page";

export const metadata: Metadata = { title: "Invitation" };

export default async function Page(props: SignedOutPageProps): Promise<ReactNode> {
  return <InvitationPage token={(await searchParam(props, "token")) ?? ""} />;
}
