import { expect, test } from "vitest";
import { callApi } from "@/e2e/support/harness";
import { addPerson, PASSWORD, savedMailTo, tokenIn, uniqueEmail } from "@/e2e/support/people";
import { sharedHarness } from "@/e2e/support/pipeline";
import { checkPassword } from "@/lib/access/account/password";
import { admit } from "@/lib/access/sign-in/single-sign-on";
import { DAY } from "@/lib/base/clock";

const harness = sharedHarness();

async function openTeam() {
  const workspace = await harness.addWorkspace();
  const owner = await addPerson(harness, workspace, "owner");
  const invite = async (email = uniqueEmail(), by = owner) => {
    const { body } = await by.api("POST", "/v1/invitations", { email, role: "operator" });
    return { ...body, token: tokenIn(body.url) };
  };
  return {
    workspace,
    owner,
    invite,
    members: async () => (await workspace.api("GET", "/v1/members")).body.data,
  };
}

const preview = (token: string) => callApi(harness.services, "POST", "/v1/invitations/preview", { token });
const signUp = (token: string) =>
  callApi(harness.services, "POST", "/v1/invitations/sign-up", { token, password: PASSWORD });

test("an invitation is mailed, and makes one member however often it is used", async () => {
  const { owner, invite, members } = await openTeam();
  const email = uniqueEmail();
  const { url, token } = await invite(` ${email.toUpperCase()} `);
  expect((await savedMailTo(harness, email)).map(({ links }) => links)).toEqual([[url]]);
  expect((await preview(token)).body).toMatchObject({ email, invited_by: owner.email, has_account: false });

  const answers = await Promise.all([signUp(token), signUp(token)]);
  expect(answers.filter(({ status }) => status === 201)).toHaveLength(1);
  expect(await members()).toMatchObject([{ email, role: "operator" }, { id: owner.id }]);
  expect((await preview(token)).status).toBe(404);
  expect((await owner.api("POST", "/v1/invitations", { email, role: "owner" })).status).toBe(409);
});

test("a link ends when it is replaced, withdrawn or a week old, or when its sender is removed", async () => {
  const { workspace, owner, invite } = await openTeam();
  const leaver = await addPerson(harness, workspace, "owner");
  const [replaced, withdrawn, orphaned] = [
    await invite(),
    await invite(),
    await invite(uniqueEmail(), leaver),
  ];
  const current = await invite(replaced.email);
  await owner.api("DELETE", `/v1/invitations/${withdrawn.id}`);
  await owner.api("DELETE", `/v1/members/${leaver.id}`);
  for (const { token } of [replaced, withdrawn, orphaned]) expect((await signUp(token)).status).toBe(404);
  expect((await owner.api("GET", "/v1/invitations")).body.data).toMatchObject([{ id: current.id }]);
  harness.clock.advance(7 * DAY);
  expect((await signUp(current.token)).status).toBe(404);
});

test("a demoted owner's invitations go, a removed member leaves the alert list, and both are audited", async () => {
  const { workspace, owner, invite } = await openTeam();
  const leaver = await addPerson(harness, workspace, "owner");
  const [theirs, other] = [await invite(uniqueEmail(), leaver), await invite()];
  const alertEmails = async () => (await owner.api("GET", "/v1/settings")).body.alert_emails;
  await owner.api("PATCH", "/v1/settings", { alert_emails: [leaver.email, "oncall@example.com"] });

  await owner.api("PATCH", `/v1/members/${leaver.id}`, { role: "viewer" });
  expect((await owner.api("GET", "/v1/invitations")).body.data).toMatchObject([{ id: other.id }]);
  expect(await alertEmails()).toContain(leaver.email);
  await owner.api("DELETE", `/v1/members/${leaver.id}`);
  expect(await alertEmails()).toEqual(["oncall@example.com"]);
  expect((await owner.api("GET", "/v1/audit-log?limit=4")).body.data).toMatchObject([
    { action: "member.removed" },
    { action: "settings.updated", details: { alert_emails: ["oncall@example.com"] } },
    { action: "member.role_changed" },
    { action: "invitation.withdrawn", target_id: theirs.id, actor: { id: owner.id } },
  ]);
});

test("an account that exists joins only by its own login, and then has a role in each workspace", async () => {
  const [{ workspace, owner, invite }, { owner: guest }] = [await openTeam(), await openTeam()];
  const { token } = await invite(guest.email);
  expect((await signUp(token)).status).toBe(409);
  expect((await owner.api("POST", "/v1/invitations/accept", { token })).status).toBe(403);
  expect((await guest.api("POST", "/v1/invitations/accept", { token })).body.workspace_id).toBe(workspace.id);
  expect((await guest.api("GET", "/v1/me")).body).toMatchObject({
    role: "owner",
    workspaces: [{}, { id: workspace.id }],
  });
  const there = await guest.api("GET", "/v1/me", undefined, {
    "Postern-Workspace": workspace.id.toUpperCase(),
  });
  expect(there.body).toMatchObject({ role: "operator", permissions: ["read", "operate"] });
});

test("a new role and a removal hold from the next request on", async () => {
  const { workspace, owner } = await openTeam();
  const member = await addPerson(harness, workspace, "operator");
  const addSource = async () =>
    (await member.api("POST", "/v1/sources", { name: "App", app_secret: "s" })).status;
  expect(await addSource()).toBe(201);
  await owner.api("PATCH", `/v1/members/${member.id}`, { role: " Viewer" });
  expect([await addSource(), (await member.api("GET", "/v1/events")).status]).toEqual([403, 200]);
  await owner.api("DELETE", `/v1/members/${member.id}`);
  expect((await member.api("GET", "/v1/events")).status).toBe(403);
  expect((await member.api("POST", "/v1/workspaces", { name: "Mine" })).status).toBe(403);
});

test("the last owner cannot go, even when two leave at once", async () => {
  const { workspace, owner, members } = await openTeam();
  expect((await owner.api("PATCH", `/v1/members/${owner.id}`, { role: "viewer" })).status).toBe(409);
  expect((await owner.api("DELETE", `/v1/members/${owner.id}`)).status).toBe(409);
  const both = [owner, await addPerson(harness, workspace, "owner")];
  const answers = await Promise.all(both.map(({ api }) => api("DELETE", "/v1/me/membership")));
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 409]);
  expect(await members()).toMatchObject([{ role: "owner" }]);
});

test("single sign-on ends a password that an invitation's holder chose, but not a proven one", async () => {
  const { services } = harness;
  const { owner, invite } = await openTeam();
  const { email, token } = await invite();
  await signUp(token);
  const hasPassword = async (email: string) =>
    Boolean(await checkPassword(services, { email, password: PASSWORD, from: "here" }));
  expect(await admit(services, { email })).toEqual({ refusal: "email_not_verified" });
  expect(await hasPassword(email)).toBe(true);
  await admit(services, { email, email_verified: true });
  expect(await admit(services, { email: owner.email, email_verified: "true" })).toEqual({ userId: owner.id });
  expect([await hasPassword(email), await hasPassword(owner.email)]).toEqual([false, true]);
});
