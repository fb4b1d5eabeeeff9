import type { Metadata } from "next";
import type { ReactNode } from "react";
import { searchParam, type SignedOutPageProps } from "@/app/(signed-out)/search-params";
import { SignInPage } from "@/components/signed-out/sign-in-page";

export const metadata: Metadata = { title: "Sign in" };

export default async function Page(props: SignedOutPageProps): Promise<ReactNode> {
  return (
    <SignInPage
      destination={await searchParam(props, "callbackUrl")}
      error={await searchParam(props, "error")}
    />
  );
}
