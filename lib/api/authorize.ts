import { authenticate, authenticatePerson, readCredential } from "@/lib/auth/authenticate";
import { clientAddressOf } from "@/lib/auth/client-address";
import type { Context, PersonContext, VisitorContext } from "@/lib/auth/context";
import { spend } from "@/lib/auth/rate-limits";
import { MINUTE } from "@/lib/core/clock";
import type { Services } from "@/lib/infra/services";
import type { Access } from "./operation";

export type Caller = VisitorContext | PersonContext | Context;

/** Finds out who is calling, and gives the context that an operation with this access needs. */
export async function authorize(services: Services, request: Request, access: Access): Promise<Caller> {
  const { config } = services;
  if (access === "public") return { ...services, clientAddress: clientAddressOf(config, request.headers) };
  const workspace = new URL(request.url).searchParams.get("workspace");
  const credential = await readCredential(services, request.headers, workspace);
  if (access === "person") return authenticatePerson(services, credential);
  const context = await authenticate(services, credential, access);
  if (context.actor.type === "api_key") {
    await spend(services, {
      key: `requests with ${context.actor.id}`,
      max: config.apiRateLimit,
      windowMs: MINUTE,
      refusal: `This API key has made its ${config.apiRateLimit} requests for this minute (POSTERN_API_RATE_LIMIT).`,
    });
  }
  return context;
}
