import type { Metadata } from "next";
import type { ReactNode } from "react";
import { CenteredFrame } from "@/components/shell/centered-frame";
import { searchParam, type SignedOutPageProps } from "@/components/signed-out/search-params";
import { SignInForm } from "@/components/signed-out/sign-in-form";

export const metadata: Metadata = { title: "Sign in" };

export default async function SignInPage(props: SignedOutPageProps): Promise<ReactNode> {
  return (
    <CenteredFrame title="Sign in">
      <SignInForm destination={await searchParam(props, "callbackUrl")} />
    </CenteredFrame>
  );
}
