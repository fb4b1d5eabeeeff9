import { useApiQuery } from "@/components/api/use-api";
import type { SignInOptions } from "@/lib/access/account/schemas";

export function useSignInOptions(): Partial<SignInOptions> {
  return useApiQuery("/v1/sign-in-options").data ?? {};
}
