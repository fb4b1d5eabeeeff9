import type { Metadata } from "next";
import type { ReactNode } from "react";
import { searchParam, type SignedOutPageProps } from "@/app/(signed-out)/search-params";
import { SetupPage } from "@/components/signed-out/setup-page";

export const metadata: Metadata = { title: "Set up" };

export default async function Page(props: SignedOutPageProps): Promise<ReactNode> {
  return <SetupPage token={(await searchParam(props, "token")) ?? ""} />;
}
