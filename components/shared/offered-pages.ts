import type { Me } from "@/components/api/me";

/** A client is fed by its parent's sources, and has no clients. */
const PARENTS_PAGES = ["/sources", "/clients"];
const ACCOUNT_PAGES = ["/settings/members", "/settings/workspace", "/settings/account"];

/** Why a page is not there for this person, if it is not. The API refuses what lies behind it in any case. */
export function whyWithheld({ parent, portal_ends_at }: Me, href: string): "parents" | "account" | undefined {
  const [path = ""] = href.split("?");
  if (parent && PARENTS_PAGES.includes(path)) return "parents";
  return portal_ends_at && ACCOUNT_PAGES.includes(path) ? "account" : undefined;
}

export function offeredTo<Page extends { href: string }>(me: Me, pages: Page[]): Page[] {
  return pages.filter(({ href }) => !whyWithheld(me, href));
}
