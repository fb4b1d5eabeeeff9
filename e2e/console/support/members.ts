import { randomBytes } from "node:crypto";
import type { Product } from "@/e2e/support/product";
import type { Role } from "@/lib/access/permissions";
import type { Workspace } from "./workspace";

/** A new person in a workspace, whose login and role a test may end without harm to the others. */
export async function addMember(product: Product, workspace: Workspace, role: Role) {
  const email = `member-${randomBytes(3).toString("hex")}@example.com`;
  const password = "a long enough password";
  const { url } = await workspace.api("POST", "/v1/invitations", { email, role });
  await product.api("POST", "/v1/invitations/sign-up", { token: url.split("=")[1], password });
  const { data } = await workspace.api("GET", "/v1/members");
  return { id: data.find((member: any) => member.email === email).id as string, email, password };
}
