import type { APIRequestContext } from "@playwright/test";

/** Signs in as the sign-in form does. The login is then in the cookies of `request`. */
export async function signIn(request: APIRequestContext, user: { email: string; password: string }) {
  const { csrfToken } = await (await request.get("/api/auth/csrf")).json();
  await request.post("/api/auth/callback/credentials", { form: { ...user, csrfToken }, maxRedirects: 0 });
  const me = await request.get("/v1/me");
  if (!me.ok()) throw new Error(`${user.email} could not sign in: ${await me.text()}`);
}
