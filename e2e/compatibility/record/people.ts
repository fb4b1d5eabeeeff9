import { madeUpSecret, OWNER, WRITE_KEY, type Stage } from "./stage";

/** Members in each role, an open invitation, keys of each kind, and an answer that is stored for its key. */
export async function addPeopleAndKeys({ bakery, callerWith, signIn }: Stage) {
  const ownerCookie = await signIn(OWNER);
  const owner = callerWith({ cookie: ownerCookie });
  await owner.call("PATCH", "/v1/me", { name: "Olga Owner" });
  await owner.call("PATCH", "/v1/workspace", { name: "Bäckerei" });

  async function invite(email: string, role: string) {
    const { url } = await owner.call("POST", "/v1/invitations", { email, role });
    return { email, token: new URL(url).searchParams.get("token")! };
  }

  const people = [OWNER];
  for (const role of ["operator", "viewer"]) {
    const { email, token } = await invite(`${role}@example.com`, role);
    const password = madeUpSecret();
    await callerWith({}).call("POST", "/v1/invitations/sign-up", { token, password, name: `The ${role}` });
    people.push({ email, password, role });
  }

  const revoked = await owner.call("POST", "/v1/api-keys", { name: "Leaked", scope: "write" });
  await owner.call("DELETE", `/v1/api-keys/${revoked.id}`);
  const request = { key: "reporting-key-1", path: "/v1/api-keys", body: { name: "Reports", scope: "read" } };
  const answer = await bakery.api.call("POST", request.path, request.body, {
    "idempotency-key": request.key,
  });

  return {
    ownerCookie,
    people,
    invitation: await invite("invited@example.com", "viewer"),
    keys: { write: WRITE_KEY, read: answer.key, revoked: revoked.key },
    idempotent: { ...request, answer },
  };
}
