import { clientAddressOf } from "@/lib/access/client-address";
import { maySee } from "@/lib/access/clients/parents-endpoints";
import type { Context, PersonContext, VisitorContext } from "@/lib/access/context";
import { spend } from "@/lib/access/rate-limits";
import {
  authenticate,
  authenticateLogin,
  authenticatePerson,
  readCredential,
} from "@/lib/access/sign-in/authenticate";
import { MINUTE } from "@/lib/base/clock";
import { notFound } from "@/lib/base/errors";
import type { Services } from "@/lib/base/process/services";
import type { Match } from "./find-operation";

export type Caller = VisitorContext | PersonContext | Context;

/** Finds out who is calling, and gives the context that an operation with this access needs. */
export async function authorize(
  services: Services,
  request: Request,
  { operation, params }: Match,
): Promise<Caller> {
  const { config } = services;
  const { access } = operation;
  if (access === "public") return { ...services, clientAddress: clientAddressOf(config, request.headers) };
  const workspace = new URL(request.url).searchParams.get("workspace");
  const credential = await readCredential(services, request.headers, workspace);
  if (access === "person") return authenticatePerson(services, credential);
  if (access === "login") return authenticateLogin(services, credential);
  const context = await authenticate(services, credential, access, operation);
  if (!Object.values(params).every((id) => maySee(context, id))) throw notFound("endpoint");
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
