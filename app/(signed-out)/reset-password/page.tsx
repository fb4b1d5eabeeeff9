import type { Metadata } from "next";
import type { ReactNode } from "react";
import { searchParam, type SignedOutPageProps } from "@/app/(signed-out)/search-params";
import { ResetPasswordPage } from "@/components/signed-out/reset-password-page";

export const metadata: Metadata = { title: "Choose a new password" };

export default async function Page(props: SignedOutPageProps): Promise<ReactNode> {
  return <ResetPasswordPage token={(await searchParam(props, "token")) ?? ""} />;
}
