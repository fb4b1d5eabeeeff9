"use client";

import { Search } from "lucide-react";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { useMe } from "@/components/api/me";
import { offeredTo } from "@/components/shared/offered-pages";
import { Kbd } from "@/components/ui/kbd";
import { Link } from "@/components/ui/link";
import { Logo } from "@/components/ui/logo";
import { MAIN_PAGES, REFERENCE_PAGES, type Destination } from "./navigation";
import { UserMenu } from "./user-menu";
import { WorkspaceSwitch } from "./workspace-switch";

interface SidebarProps {
  onSearch: () => void;
  onNavigate?: () => void;
}

/** The wall: dark in both themes. */
export function Sidebar({ onSearch, onNavigate }: SidebarProps): ReactNode {
  const pages = offeredTo(useMe(), MAIN_PAGES);
  return (
    <div className="dark flex h-full flex-col gap-2 overflow-y-auto border-r border-white/6 bg-wall p-3 text-ink">
      <div className="px-2 pt-2.5 pb-3">
        <Logo />
      </div>
      <WorkspaceSwitch />
      <button
        type="button"
        onClick={onSearch}
        aria-keyshortcuts="Control+K Meta+K"
        className="flex h-8 shrink-0 items-center gap-2.5 rounded-md px-2.5 text-muted hover:bg-white/5 hover:text-ink"
      >
        <Search className="size-4" />
        Search
        <span aria-hidden className="ml-auto flex max-lg:hidden">
          <Kbd>{navigator.userAgent.includes("Mac") ? "⌘ K" : "Ctrl K"}</Kbd>
        </span>
      </button>
      <Links label="Main" pages={pages} onNavigate={onNavigate} />
      <div className="-mx-3 flex-1 ashlar mask-y-from-40%" />
      <Links label="Reference" pages={REFERENCE_PAGES} onNavigate={onNavigate} />
      <div className="-mx-3 border-t border-white/8 px-3 pt-2">
        <UserMenu onNavigate={onNavigate} />
      </div>
    </div>
  );
}

function Links({
  label,
  pages,
  onNavigate,
}: {
  label: string;
  pages: Destination[];
  onNavigate?: () => void;
}): ReactNode {
  const section = `/${usePathname().split("/")[1]}`;
  return (
    <nav aria-label={label} className="flex flex-col gap-0.5">
      {pages.map(({ href, label: name, icon: Icon }) => (
        <Link
          key={href}
          href={href}
          onClick={onNavigate}
          aria-current={href === section ? "page" : undefined}
          className="group flex h-8 items-center gap-2.5 rounded-md px-2.5 font-medium text-muted hover:bg-white/5 hover:text-ink aria-[current]:bg-white/9 aria-[current]:text-ink max-lg:h-10"
        >
          <Icon className="size-4 group-aria-[current]:text-accent" />
          {name}
        </Link>
      ))}
    </nav>
  );
}
