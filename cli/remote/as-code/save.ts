import { ApiRefusal, type ApiOptions } from "@/cli/remote/api-client";
import type { UpdatedEndpoint } from "@/lib/delivery/endpoints/schemas";
import { formatOf } from "@/lib/delivery/formats/formats";
import { ENDPOINTS, pick, type Fields, type Kind, type Thing } from "./kinds";
import { callPatiently } from "./patient-api";
import type { Outcome, Scope } from "./plan";

// The calls behind a step. An endpoint takes more than one: it is pinged, paused apart, and its secret is rotated.

/** What an entry asks for: its own `fields`, and `wanted`, which has the defaults too. */
export interface Wish {
  fields: Fields;
  wanted: Fields;
}

function pingTrouble(scope: Scope, { wanted }: Wish, why: string): string | undefined {
  if (wanted.status !== "active") return undefined;
  scope.hasFailedPing = true;
  return `It is saved, but gets nothing until it answers the ping, which the next run sends again. ${why}`;
}

/** Whether the endpoint exists in spite of the error. */
function isFailedPing(error: unknown): error is ApiRefusal {
  return error instanceof ApiRefusal && typeof error.details.endpoint_id === "string";
}

function whyNoPing({ details, message }: ApiRefusal): string {
  return details.explanation ? `${details.explanation} ${details.fix}` : message;
}

export async function create(kind: Kind, scope: Scope, wish: Wish): Promise<Outcome> {
  const { status, ...body } = wish.fields;
  const { id, secret, trouble } = await callPatiently<{ id: string } & Outcome>(
    scope.api,
    "POST",
    kind.path,
    body,
  ).catch((error: unknown) => {
    if (!isFailedPing(error)) throw error;
    const { endpoint_id, secret } = error.details as { endpoint_id: string; secret: string };
    return { id: endpoint_id, secret, trouble: pingTrouble(scope, wish, whyNoPing(error)) };
  });
  const outcome = { secret: body.secret ? undefined : secret, trouble };
  if (status !== "disabled") return outcome;
  // A failure here must not cost the only sight of the secret.
  return callPatiently(scope.api, "PATCH", `${kind.path}/${id}`, { status }).then(
    () => outcome,
    (error: Error) => ({ ...outcome, trouble: `It is saved, but not paused. ${error.message}` }),
  );
}

export async function verify(scope: Scope, wish: Wish, { id }: Thing): Promise<Outcome> {
  try {
    await callPatiently(scope.api, "POST", `${ENDPOINTS.path}/${id}/verify`, {});
    return {};
  } catch (error) {
    if (!isFailedPing(error)) throw error;
    return { trouble: pingTrouble(scope, wish, whyNoPing(error)) };
  }
}

async function updateEndpoint(
  scope: Scope,
  wish: Wish,
  thing: Thing,
  { secret, ...change }: Fields,
): Promise<Outcome> {
  const { api } = scope;
  const path = `${ENDPOINTS.path}/${thing.id}`;
  const rotate = (): Promise<unknown> => callPatiently(api, "POST", `${path}/rotate-secret`, { secret });
  // First if it can be, so that a ping is signed with the secret that the receiver now has.
  const isFitNow =
    typeof secret === "string" && !formatOf({ format: String(thing.format) }).secretProblem?.(secret);
  if (isFitNow) await rotate();
  const { status } = wish.wanted;
  const saved = await callPatiently<UpdatedEndpoint>(api, "PATCH", path, {
    ...change,
    // The API shows a default and a choice alike, and only a default follows the filter and the numbers.
    include_raw: wish.fields.include_raw ?? null,
    // Being made active is also what pings it again.
    ...(("status" in change || (status === "active" && thing.status !== status)) && {
      status: status === "disabled" ? status : "active",
    }),
  });
  if (secret && !isFitNow) await rotate();
  const { explanation, fix } = saved.last_verification ?? {};
  const why = [explanation, fix].join(" ");
  return {
    secret: secret ? undefined : saved.secret,
    trouble: saved.status === "pending_verification" ? pingTrouble(scope, wish, why) : undefined,
  };
}

export async function update(
  kind: Kind,
  scope: Scope,
  wish: Wish,
  thing: Thing,
  names: string[],
): Promise<Outcome> {
  const change = pick(wish.wanted, names);
  if (kind === ENDPOINTS) return updateEndpoint(scope, wish, thing, change);
  await callPatiently(scope.api, "PATCH", `${kind.path}/${thing.id}`, change);
  return {};
}

/** It is gone already if the answer to an earlier try was lost. */
export async function remove(kind: Kind, api: ApiOptions, { id }: Thing): Promise<void> {
  await callPatiently(api, "DELETE", `${kind.path}/${id}`).catch((error: unknown) => {
    if (!(error instanceof ApiRefusal && error.status === 404)) throw error;
  });
}
