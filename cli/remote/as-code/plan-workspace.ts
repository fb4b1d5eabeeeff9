import { counted } from "@/cli/system/print";
import type { RetentionPreview } from "@/lib/data/retention/schemas";
import { MASK } from "@/lib/delivery/formats/custom-headers";
import {
  changedFields,
  describeField,
  match,
  missingSecrets,
  nameOf,
  wantedOf,
  type Matching,
} from "./compare";
import { ENDPOINTS, KINDS, pick, SETTINGS, type Fields, type Kind, type Shape, type Thing } from "./kinds";
import { callPatiently, type Stored } from "./patient-api";
import type { Plan, Scope, Step } from "./plan";
import { mistakeAt, type Entry } from "./read-entry";
import type { Contents } from "./read-file";
import { create, remove, update, verify } from "./save";

const HELD_BACK = "It was not deleted, since an endpoint that may be replacing it failed its ping.";

export function aboutEntry(
  shape: Shape,
  { client }: Scope,
  { fields, written }: Entry,
): Omit<Step, "action" | "changes" | "run"> {
  return {
    kind: shape.noun,
    external_id: fields.external_id as string | undefined,
    client,
    line: written.line,
  };
}

async function describeErasure({ api }: Scope, days: number): Promise<string> {
  const path = `${SETTINGS.path}/retention-preview?retention_days=${days}`;
  const lost = await callPatiently<RetentionPreview>(api, "GET", path);
  const counts = [
    counted(lost.events_erased, "event"),
    counted(lost.conversations_erased, "conversation"),
    counted(lost.contacts_erased, "contact"),
    counted(lost.deliveries_cancelled, "unfinished delivery", "unfinished deliveries"),
  ];
  return `ERASES for good all that is over ${days} days old, which now is ${counts.join(", ")}.`;
}

async function planSettings(scope: Scope, entry: Entry, stored: Fields | undefined): Promise<Step[]> {
  const wanted = wantedOf(SETTINGS, entry);
  const names = stored ? changedFields(SETTINGS, wanted, stored) : Object.keys(entry.fields);
  if (names.length === 0) return [];
  const days = Number(wanted.retention_days);
  const isShortened = days < Number(stored?.retention_days);
  // What the plan says of erasing holds only for the window that it saw.
  const expected = stored && pick(stored, names);
  return [
    {
      action: "update",
      ...aboutEntry(SETTINGS, scope, entry),
      changes: names.map((name) => describeField(SETTINGS, entry, name, wanted[name], stored)),
      warning: isShortened ? await describeErasure(scope, days) : undefined,
      run: async () =>
        void (await callPatiently(scope.api, "PATCH", SETTINGS.path, { ...pick(wanted, names), expected })),
    },
  ];
}

/** What makes one thing match its entry, but for the fields that are `seenToElsewhere`. */
export function planEntry(
  plan: Plan,
  scope: Scope,
  kind: Kind,
  [entry, thing]: [Entry, Thing | undefined],
  seenToElsewhere: string[] = [],
): Step[] {
  plan.mistakes.push(...missingSecrets(kind, entry, thing));
  const wanted = wantedOf(kind, entry);
  const wish = { fields: entry.fields, wanted };
  const names = (thing ? changedFields(kind, wanted, thing) : Object.keys(entry.fields)).filter(
    (name) => !seenToElsewhere.includes(name),
  );
  const needNoCheck = [MASK, kind.defaults(entry.fields).url];
  if (names.includes("url") && !needNoCheck.includes(wanted.url)) plan.newUrls.push(entry);
  const about = aboutEntry(kind, scope, entry);
  const describe = (name: string): string => describeField(kind, entry, name, wanted[name], thing);
  if (!thing) {
    const changes = names.filter((name) => kind.knownBy.includes(name)).map(describe);
    return [{ action: "create", ...about, changes, run: () => create(kind, scope, wish) }];
  }
  if (names.includes("type")) {
    const message = `This cannot change. Give the new ${kind.noun} an external_id of its own.`;
    plan.mistakes.push(mistakeAt(entry.written, ["type"], message));
  }
  if (names.length > 0) {
    const run = (): ReturnType<Step["run"]> => update(kind, scope, wish, thing, names);
    return [{ action: "update", ...about, changes: names.map(describe), run }];
  }
  if (thing.status !== "pending_verification" || wanted.status !== "active") return [];
  return [{ action: "verify", ...about, changes: [], run: () => verify(scope, wish, thing) }];
}

/** Deleting comes last, so that events always have somewhere to go, unless the limit leaves no room for that. */
export function planDeletions(
  plan: Plan,
  scope: Scope,
  kind: Kind,
  { pairs, extra }: Matching<Entry>,
  countNow: number,
): { first: Step[]; last: Step[] } {
  const subjectOf = (thing: Thing) => ({ kind: kind.noun, external_id: nameOf(thing), client: scope.client });
  if (!plan.prune) plan.kept.push(...extra.map(subjectOf));
  const steps = (plan.prune ? extra : []).map((thing): Step => ({
    action: "delete",
    ...subjectOf(thing),
    changes: [],
    warning: kind.loss?.(thing),
    run: () =>
      kind === ENDPOINTS && scope.hasFailedPing
        ? Promise.resolve({ trouble: HELD_BACK })
        : remove(kind, scope.api, thing),
  }));
  const limit = kind.limit ?? plan.maxEndpoints;
  const added = pairs.filter(([, thing]) => !thing).map(([entry]) => entry);
  const lacking = added.length > 0 ? Math.max(0, countNow + added.length - limit) : 0;
  const firstTooMany = lacking > steps.length && added[Math.max(0, added.length - lacking + steps.length)];
  if (firstTooMany) {
    const counting =
      extra.length > steps.length ? `, counting ${extra.length} that only --prune deletes` : "";
    const message = `A workspace can have ${counted(limit, kind.noun)}, and this is one too many${counting}.`;
    plan.mistakes.push({ line: firstTooMany.written.line, message });
  }
  return { first: steps.slice(0, lacking), last: steps.slice(lacking) };
}

/** `stored` is undefined for a client that does not exist yet. */
export async function planWorkspace(
  plan: Plan,
  scope: Scope,
  contents: Contents,
  stored?: Stored,
): Promise<void> {
  if (contents.settings) plan.steps.push(...(await planSettings(scope, contents.settings, stored?.settings)));
  for (const kind of KINDS) {
    const things = stored?.lists.get(kind) ?? [];
    const matching = match(kind, contents.lists.get(kind) ?? [], things, plan.mistakes);
    const countNow = things.filter(({ parent_endpoint_id }) => !parent_endpoint_id).length;
    const { first, last } = planDeletions(plan, scope, kind, matching, countNow);
    plan.steps.push(
      ...first,
      ...matching.pairs.flatMap((pair) => planEntry(plan, scope, kind, pair)),
      ...last,
    );
  }
}
