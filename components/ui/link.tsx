"use client";

import NextLink from "next/link";
import { useRouter, useSearchParams } from "next/navigation";
import type { ComponentProps, ReactNode } from "react";

/** `href` with a workspace in its query, unless it names one already. */
export function inWorkspace(href: string, workspaceId: string | null): string {
  const [address = "", ...fragment] = href.split("#");
  if (!workspaceId || /[?&]workspace=/.test(address)) return href;
  const parameter = `workspace=${encodeURIComponent(workspaceId)}`;
  return [`${address}${address.includes("?") ? "&" : "?"}${parameter}`, ...fragment].join("#");
}

export type LinkProps = Omit<ComponentProps<typeof NextLink>, "href" | "prefetch"> & { href: string };

/** A link to a page of the console. It names this page's workspace, so it leads there from a new tab too. */
export function Link({ href, ...props }: LinkProps): ReactNode {
  const workspaceId = useSearchParams().get("workspace");
  return <NextLink prefetch={false} href={inWorkspace(href, workspaceId)} {...props} />;
}

/** Returns a function that goes where a `Link` with that `href` would. */
export function useNavigate(): (href: string, how?: "push" | "replace") => void {
  const router = useRouter();
  const workspaceId = useSearchParams().get("workspace");
  return (href, how = "push") => router[how](inWorkspace(href, workspaceId));
}
