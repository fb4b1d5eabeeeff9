import NextAuth from "next-auth";
import type { NextRequest } from "next/server";
import { consoleOrigin } from "@/lib/access/origins";
import { nextAuthConfig } from "@/lib/access/sign-in/next-auth-config";
import { bodyOf, readBody } from "@/lib/api/read-body";
import { errorAnswer, forRequest, toResponse } from "@/lib/api/responses";
import type { Services } from "@/lib/base/process/services";

const MAX_FORM_BYTES = 16 * 1024;

/** Serves next-auth's routes, under the address that the browser sees rather than the one listened on. */
export async function handleSignInRequest(services: Services, request: Request): Promise<Response> {
  const [requestId, ownServices] = forRequest(services);
  const { method, headers } = request;
  const { pathname, search } = new URL(request.url);
  const nextUrl = new URL(consoleOrigin(services.config, headers) + pathname + search);
  try {
    const body = method === "POST" ? (await readBody(bodyOf(request), MAX_FORM_BYTES)).toString() : undefined;
    // A real NextRequest would turn 127.0.0.1 into localhost, which has other cookies.
    const seen = Object.assign(new Request(nextUrl, { method, headers, body }), { nextUrl });
    const response = await NextAuth(nextAuthConfig(ownServices, nextUrl.origin)).handlers.POST(
      seen as unknown as NextRequest,
    );
    // A redirect's own headers cannot be changed.
    const identified = new Response(response.body, response);
    identified.headers.set("X-Request-Id", requestId);
    return identified;
  } catch (error) {
    return toResponse(errorAnswer(error, requestId, services.log));
  }
}
