import { useApiQuery } from "@/components/api/use-api";
import type { SignInOptions } from "@/lib/access/account/schemas";

export function useSignInOptions(): Partial<SignInOptions> {
  return useApiQuery<SignInOptions>("/v1/sign-in-options").data ?? {};
}
