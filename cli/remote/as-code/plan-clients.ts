import type { ApiOptions } from "@/cli/remote/api-client";
import { MAX_ACCOUNTS } from "@/lib/access/clients/schemas";
import { StartupError } from "@/lib/base/errors";
import { match, nameOf } from "./compare";
import { CLIENTS, type Thing } from "./kinds";
import { callPatiently, listAll, readStoredOfClients } from "./patient-api";
import type { Plan, Scope, Step } from "./plan";
import { aboutEntry, planDeletions, planEntry, planWorkspace } from "./plan-workspace";
import { mistakeAt, type Entry } from "./read-entry";
import type { Configuration } from "./read-file";

const accountsOf = (fields: Record<string, unknown>): string[] => [...new Set(fields.waba_ids as string[])];

/**
 * Who holds which account as the run goes on. One that changes hands is the parent's between two calls, so it is taken
 * from its holder only in the moment before it is given.
 */
class Accounts {
  private readonly held: Map<string, string[]>;

  constructor(
    private readonly api: ApiOptions,
    clients: Thing[],
    private readonly inFile: Set<string>,
  ) {
    this.held = new Map(clients.map((client) => [client.id, accountsOf(client)]));
  }

  async give(clientId: string, wanted: string[]): Promise<void> {
    for (const [id, accounts] of this.held) {
      if (id !== clientId)
        await this.set(
          id,
          accounts.filter((account) => !wanted.includes(account)),
        );
    }
    const awaitingOthers = (this.held.get(clientId) ?? []).filter((account) => this.inFile.has(account));
    await this.set(clientId, [...new Set([...wanted, ...awaitingOthers])].slice(0, MAX_ACCOUNTS));
  }

  private async set(clientId: string, accounts: string[]): Promise<void> {
    const before = this.held.get(clientId) ?? [];
    if (accounts.length === before.length && accounts.every((account) => before.includes(account))) return;
    const change = { waba_ids: accounts, expected: { waba_ids: before } };
    const saved = await callPatiently<Thing>(this.api, "PATCH", `${CLIENTS.path}/${clientId}`, change);
    this.held.set(clientId, accountsOf(saved));
  }
}

/** With no accounts yet, so that its first event finds its endpoints and automations there. */
function createClient(api: ApiOptions, scope: Scope, { fields }: Entry): Step["run"] {
  return async () => {
    const { id } = await callPatiently<Thing>(api, "POST", CLIENTS.path, { ...fields, waba_ids: [] });
    scope.api.workspace = id;
  };
}

export async function planClients(
  plan: Plan,
  api: ApiOptions,
  { clients: entries }: Configuration,
): Promise<void> {
  const clients = await listAll(api, CLIENTS);
  if (plan.prune && !entries && clients.length > 0) {
    throw new StartupError(
      'The file has no list of clients, so --prune would erase every one. If that is meant, write "clients: []". Nothing was changed.',
    );
  }
  const parent: Scope = { api };
  const matching = match(CLIENTS, entries ?? [], clients, plan.mistakes);
  const { pairs, extra } = matching;
  const { first, last } = planDeletions(plan, parent, CLIENTS, matching, clients.length);
  const stored = await readStoredOfClients(
    api,
    pairs.flatMap(([, client]) => client ?? []),
  );
  const remaining = clients.filter((client) => !extra.slice(0, first.length).includes(client));
  const holders = new Map(
    remaining.flatMap((client) => accountsOf(client).map((account) => [account, client])),
  );
  const takers = new Map(
    pairs.flatMap(([{ fields }]) => accountsOf(fields).map((account) => [account, fields])),
  );
  const accounts = new Accounts(api, remaining, new Set(takers.keys()));

  function describeMoves({ fields, written }: Entry, client: Thing | undefined): string[] {
    const [before, wanted] = [client ? accountsOf(client) : [], accountsOf(fields)];
    const taken = wanted.filter((account) => !before.includes(account));
    const lost = before.filter((account) => !wanted.includes(account));
    return [
      ...taken.map((account) => {
        const holder = holders.get(account);
        if (!holder) return `takes the account ${account}`;
        if (!plan.prune && extra.includes(holder)) {
          const message = `The account ${account} belongs to the client ${nameOf(holder)}, which the file leaves out. List that client too.`;
          plan.mistakes.push(mistakeAt(written, ["waba_ids", wanted.indexOf(account)], message));
        }
        return `takes the account ${account} from ${nameOf(holder)}, which ends any forwarding of its numbers`;
      }),
      ...lost.map(
        (account) => `gives the account ${account} to ${takers.get(account)?.external_id ?? "the parent"}`,
      ),
    ];
  }

  plan.steps.push(...first);
  for (const [entry, client] of pairs) {
    const scope: Scope = { api: { ...api, workspace: client?.id }, client: String(entry.fields.external_id) };
    const own = planEntry(plan, parent, CLIENTS, [entry, client], ["waba_ids"]);
    plan.steps.push(
      ...own.map((step) => (client ? step : { ...step, run: createClient(api, scope, entry) })),
    );
    await planWorkspace(plan, scope, entry, client && stored.get(client));
    const changes = describeMoves(entry, client);
    const run = (): Promise<void> => accounts.give(String(scope.api.workspace), accountsOf(entry.fields));
    if (changes.length > 0)
      plan.steps.push({ action: "update", ...aboutEntry(CLIENTS, parent, entry), changes, run });
  }
  plan.steps.push(...last);
}
