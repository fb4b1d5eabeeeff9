import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { sharedHarness } from "@/e2e/support/pipeline";
import { issueResetLink } from "@/lib/access/account/reset-password";
import { newId } from "@/lib/base/ids";
import { admit } from "./single-sign-on";

const harness = sharedHarness();

async function addAccount() {
  const { db, clock } = harness.services;
  const email = `${randomUUID()}@example.com`;
  const { id } = await db.user.create({
    data: { id: newId("usr", clock.now()), email, createdAt: clock.now() },
  });
  const oid = randomUUID();
  const signOn = (claims: object = {}) =>
    admit(harness.services, { email }, { tid: "tenant", oid, email, xms_edov: true, ...claims });
  return { email, signOn, admitted: { userId: id } };
}

test("an address from Entra ID counts only when the same token says that its domain is verified", async () => {
  const { email, signOn, admitted } = await addAccount();
  for (const claims of [
    { xms_edov: undefined },
    { xms_edov: false },
    { xms_edov: "0" },
    { email: undefined, upn: email, preferred_username: email },
  ])
    expect(await signOn(claims)).toEqual({ refusal: "domain_not_verified" });
  expect(await signOn({ email: "other@example.com" })).toEqual({ refusal: "not_invited" });
  expect(await signOn({ xms_edov: "1", email: email.toUpperCase() })).toEqual(admitted);
});

test("an account stays with the first person from Entra ID, whatever becomes of the address", async () => {
  const [{ email, signOn, admitted }, colleague] = [await addAccount(), await addAccount()];
  expect(await Promise.all([signOn(), signOn()])).toEqual([admitted, admitted]);
  expect(await signOn({ email: colleague.email })).toEqual(admitted);
  expect(await signOn({ oid: "successor" })).toEqual({ refusal: "other_account" });

  await issueResetLink(harness.services, email);
  expect(await signOn({ oid: "successor" })).toEqual(admitted);
  expect(await signOn()).toEqual({ refusal: "other_account" });
  expect(await signOn({ tid: "the new issuer's tenant" })).toEqual(admitted);
});
