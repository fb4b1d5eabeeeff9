"use client";

import { ArrowLeft, Lock, Store } from "lucide-react";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { useMe } from "@/components/api/me";
import { whyWithheld } from "@/components/shared/offered-pages";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { inWorkspace, Link } from "@/components/ui/link";
import { EmptyState } from "@/components/ui/states";
import { Time } from "@/components/ui/time";

/** Says whose data this is, on every page of a client. */
export function ClientBar(): ReactNode {
  const { workspace, parent, portal_ends_at } = useMe();
  if (!parent) return null;
  return (
    <section aria-label="Client" className="sticky top-12 z-30 h-(--bar) border-b bg-surface lg:top-0">
      <div className="h-full bg-accent-soft">
        <div className="mx-auto flex h-full max-w-7xl items-center gap-2 px-4 sm:px-8">
          <Store className="size-4 shrink-0 text-accent" />
          <p className="min-w-0 flex-1 truncate">
            <span className="font-semibold">{workspace.name}</span>, a client of {parent.name}
          </p>
          {parent.id && (
            <Link
              href={inWorkspace("/clients", parent.id)}
              className="flex shrink-0 items-center gap-1 rounded-sm font-medium text-accent hover:underline"
            >
              <ArrowLeft className="size-3.5" />
              All clients
            </Link>
          )}
          {portal_ends_at && (
            <p className="shrink-0">
              Visit ends at <Time value={portal_ends_at} style="clock" />
            </p>
          )}
        </div>
      </div>
    </section>
  );
}

/** No link leads to a withheld page, but an address can. */
export function UnlessWithheld({ children }: { children: ReactNode }): ReactNode {
  const me = useMe();
  const path = usePathname();
  const reason = whyWithheld(me, path);
  const { parent } = me;
  if (!reason || !parent) return children;
  return (
    <Card>
      <h1 className="sr-only">Not available here</h1>
      <EmptyState
        icon={<Lock />}
        tone="neutral"
        title={reason === "parents" ? `This page belongs to ${parent.name}` : "This page takes an account"}
        action={parent.id && <ButtonLink href={inWorkspace(path, parent.id)}>Open it there</ButtonLink>}
      >
        {reason === "parents"
          ? "A client has no sources or clients of its own."
          : `A portal link gives none. ${parent.name} can invite you.`}
      </EmptyState>
    </Card>
  );
}
