import Link from "next/link";
import type { ReactNode } from "react";

export function SignInLink(): ReactNode {
  return (
    <Link href="/sign-in" className="link">
      Go to sign-in
    </Link>
  );
}
