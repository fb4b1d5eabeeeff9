import { expect } from "vitest";
import { startPortalLogin } from "@/lib/access/sign-in/logins";
import { openAccount } from "./connected";
import { clientOf, type Harness } from "./harness";
import { tokenIn, withLogin } from "./people";

/** A browser that has pressed the button of a portal link. */
export async function enterPortal(harness: Harness, url: string) {
  const loginId = await startPortalLogin(harness.services, tokenIn(url));
  return loginId === undefined ? undefined : withLogin(harness, loginId);
}

/** A workspace with one source, to which clients can be added. */
export async function openAgency(harness: Harness) {
  const agency = await openAccount(harness);

  /** A client with one account and one number at the stand-in. Its `api` uses a key of its own. */
  async function addClient(given: object = {}) {
    const account = harness.graph.addAccount();
    const number = harness.graph.addNumber(account);
    const created = await agency.api("POST", "/v1/clients", {
      name: "Shop",
      waba_ids: [account.id],
      ...given,
    });
    expect(created.status, created.text).toBe(201);
    const id: string = created.body.id;
    const asParent = clientOf(harness.services, {
      authorization: `Bearer ${agency.key}`,
      "postern-workspace": id,
    }).api;
    const { key } = (await asParent("POST", "/v1/api-keys", { name: "Own", scope: "write" })).body;
    const { api } = clientOf(harness.services, { authorization: `Bearer ${key}` });
    const path = `/v1/clients/${id}`;
    return {
      id,
      path,
      key,
      api,
      asParent,
      account,
      number,
      to: { phoneNumberId: number.id, wabaId: account.id },
      events: async () => (await api("GET", "/v1/events?since=0&type=message.*,meta.*,template.*")).body.data,
      portalLink: async (input: object = { role: "operator" }) =>
        (await agency.api("POST", `${path}/portal-links`, input)).body,
    };
  }

  return { ...agency, addClient };
}
