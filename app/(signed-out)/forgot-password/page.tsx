import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ForgotPasswordPage } from "@/components/signed-out/forgot-password-page";

export const metadata: Metadata = { title: "Forgotten password" };

export default function Page(): ReactNode {
  return <ForgotPasswordPage />;
}
