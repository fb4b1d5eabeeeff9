import { expect, test } from "vitest";
import { callApi } from "@/e2e/support/harness";
import { addPerson, logIn, PASSWORD, savedMailTo, tokenIn, uniqueEmail } from "@/e2e/support/people";
import { sharedHarness } from "@/e2e/support/pipeline";
import { spend } from "@/lib/access/rate-limits";
import { purgeExpiredCredentials } from "@/lib/access/sign-in/purge-expired";
import { DAY, HOUR, MINUTE } from "@/lib/base/clock";
import { checkPassword } from "./password";
import { issueResetLink } from "./reset-password";

const harness = sharedHarness();
const addOwner = async () => addPerson(harness, await harness.addWorkspace(), "owner");
const post = (path: string, body: object) => callApi(harness.services, "POST", path, body);
const signIn = (email: string, password: string, from = "here") =>
  checkPassword(harness.services, { email, password, from });

test("a change of password needs the old one, and ends the other logins", async () => {
  const { id, email, api } = await addOwner();
  const elsewhere = await logIn(harness, id);
  const change = (current_password: string) =>
    api("POST", "/v1/me/password", { current_password, new_password: "caf\u00e9 au lait" });
  expect((await change("a guess")).body.error.details.fields).toMatchObject([{ path: "current_password" }]);
  expect((await change(PASSWORD)).status).toBe(200);
  expect((await elsewhere.api("GET", "/v1/me")).status).toBe(401);
  expect((await api("GET", "/v1/audit-log")).body.data).toMatchObject([
    { action: "account.password_changed" },
  ]);
  expect([await signIn(email, PASSWORD), await signIn(email, "cafe\u0301 au lait ")]).toEqual([
    undefined,
    id,
  ]);
});

test("a reset link works once and for an hour, and ends every login and every other link", async () => {
  const { id, email, api } = await addOwner();
  const nobody = uniqueEmail();
  const ask = async (email: string) => (await post("/v1/password-resets", { email })).status;
  expect([await ask(email), await ask(nobody)]).toEqual([202, 202]);
  harness.clock.advance(HOUR);
  await ask(email);
  await ask(email);
  expect(await savedMailTo(harness, nobody)).toEqual([]);

  const [expired, used, spare] = (await savedMailTo(harness, email)).map(({ links }) => tokenIn(links[0]!));
  const statuses = [];
  for (const token of [expired, used, used, spare]) {
    const preview = await post("/v1/password-resets/preview", { token });
    statuses.push((await post("/v1/password-resets/complete", { token, password: "a new password" })).status);
    expect([preview.status, preview.body.email]).toEqual(
      statuses.at(-1) === 200 ? [200, email] : [404, undefined],
    );
  }
  expect(statuses).toEqual([404, 200, 404, 404]);
  expect((await api("GET", "/v1/me")).status).toBe(401);
  expect(await signIn(email, "a new password")).toBe(id);
  expect([await ask(email), await ask(email), await ask(email), await ask(email)]).toEqual([
    202, 202, 202, 429,
  ]);
});

test("ten wrong passwords stop an address for a while, in every process, but not the person elsewhere", async () => {
  const { id, email } = await addOwner();
  expect(await signIn(email, PASSWORD, "guesser")).toBe(id);
  const other = harness.addServices();
  const guesses = await Promise.allSettled(
    Array.from({ length: 13 }, () => checkPassword(other, { email, password: "a guess", from: "guesser" })),
  );
  expect(guesses.filter(({ status }) => status === "rejected")).toHaveLength(3);
  await expect(signIn(email.toUpperCase(), PASSWORD, "guesser")).rejects.toMatchObject({
    code: "rate_limited",
  });
  expect(await signIn(email, PASSWORD)).toBe(id);
  harness.clock.advance(15 * MINUTE);
  expect(await signIn(email, PASSWORD, "guesser")).toBe(id);
});

test("a reset ends a lock-out of the account or the address, for that account alone", async () => {
  const [{ id, email }, other] = [await addOwner(), await addOwner()];
  const guess = (times: number) =>
    Promise.all(Array.from({ length: times }, () => signIn(email, "a guess", "office")));
  const refusal = { code: "rate_limited" };
  await guess(10);
  const office = { key: "guesses from office", max: 50, windowMs: 15 * MINUTE, refusal: "" };
  for (let spent = 10; spent < office.max; spent++) await spend(harness.services, office);
  await expect(signIn(email, PASSWORD, "office")).rejects.toMatchObject(refusal);

  const token = tokenIn((await issueResetLink(harness.services, email))!);
  await post("/v1/password-resets/complete", { token, password: "a new password" });
  expect(await signIn(email, "a new password", "office")).toBe(id);
  await expect(signIn(other.email, PASSWORD, "office")).rejects.toMatchObject(refusal);
  await guess(10);
  await expect(signIn(email, "a guess", "office")).rejects.toMatchObject(refusal);
});

test.each<[Record<string, string>, number]>([
  [{ origin: "https://postern.test" }, 200],
  [{ origin: "http://localhost:3000", host: "localhost:3000" }, 200],
  [{ origin: "http://localhost:4000", host: "localhost:3000" }, 403],
  [{ origin: "https://blog.postern.test" }, 403],
  [{ origin: "null" }, 403],
  [{ "sec-fetch-site": "same-site" }, 403],
  [{ "sec-fetch-site": "cross-site" }, 403],
])("a login with %o gets %i", async (headers, status) => {
  const { api } = await addOwner();
  expect((await api("PATCH", "/v1/me", { name: "A" }, headers)).status).toBe(status);
  expect((await api("GET", "/v1/me", undefined, headers)).status).toBe(status);
});

test("a login ends after 30 days, and what has expired is purged", async () => {
  const { services, clock } = harness;
  const { db } = services;
  const { id, email, api } = await addOwner();
  await api("POST", "/v1/invitations", { email: uniqueEmail(), role: "viewer" });
  await post("/v1/password-resets", { email });
  clock.advance(30 * DAY);
  expect((await api("GET", "/v1/me")).status).toBe(401);
  await logIn(harness, id);
  await purgeExpiredCredentials(services);
  const counts = [db.login.count(), db.invitation.count(), db.passwordReset.count(), db.rateLimit.count()];
  expect(await Promise.all(counts)).toEqual([1, 0, 0, 0]);
});
