import type { SignInOptions } from "@/lib/access/account/schemas";
import type { Services } from "@/lib/base/process/services";
import { needsOwner } from "./first-run";

export async function signInOptions(services: Services): Promise<SignInOptions> {
  const { oidc, smtpUrl } = services.config;
  return {
    needs_owner: await needsOwner(services),
    single_sign_on: oidc !== undefined,
    sends_mail: smtpUrl !== undefined,
  };
}
