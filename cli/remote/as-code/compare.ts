import { isDeepStrictEqual } from "node:util";
import { fingerprintOf } from "@/lib/base/fingerprint";
import { MASK } from "@/lib/delivery/formats/custom-headers";
import { pick, type Fields, type Kind, type Shape, type Thing } from "./kinds";
import { mistakeAt, type Entry } from "./read-entry";
import type { Mistake } from "./yaml-tree";

/** Here null means "never". Anywhere else it is another way to ask for the default. */
const NULL_IS_A_VALUE = ["backlog_alert_minutes"];
const MAX_SHOWN_LENGTH = 100;

/** A thing that has no external_id goes by its id, so that pulling it needs no change to it. */
export const nameOf = ({ external_id, id }: Thing): string => external_id ?? id;

/** Every field that the entry has an opinion on, as the API would show it. */
export function wantedOf(shape: Shape, { fields }: Entry): Fields {
  const given = Object.entries(fields).filter(
    ([name, value]) => (value !== null && value !== "") || NULL_IS_A_VALUE.includes(name),
  );
  const wanted = { ...shape.defaults(fields), ...Object.fromEntries(given) };
  if (wanted.url && !shape.secrets?.includes("url")) wanted.url = new URL(String(wanted.url)).href;
  return wanted;
}

/** A list of words or numbers is a set, and an empty one is as good as none. */
export function isSame(left: unknown, right: unknown): boolean {
  const asSet = (value: unknown): unknown =>
    value === null || (Array.isArray(value) && value.every((item) => typeof item !== "object"))
      ? new Set(value)
      : value;
  return isDeepStrictEqual(asSet(left), asSet(right));
}

/** An endpoint that waits for its ping is not paused, and no change can make one wait. */
function isSameStatus(wanted: unknown, stored: unknown): boolean {
  return (wanted === "disabled") === (stored === "disabled");
}

function isSameSecret(id: string, wanted: unknown, fingerprint: unknown): boolean {
  if (wanted === null || !fingerprint) return wanted === null && !fingerprint;
  if (typeof wanted === "string")
    return wanted === MASK || fingerprint === MASK || fingerprint === fingerprintOf(id, wanted);
  const [headers, stored] = [wanted as Fields, fingerprint as Fields];
  const names = Object.keys({ ...headers, ...stored });
  return names.every((name) => name in headers && isSameSecret(id, headers[name], stored[name]));
}

export function changedFields(shape: Shape, wanted: Fields, stored: Fields): string[] {
  const { id, fingerprints, external_id } = stored as Thing;
  return Object.keys(wanted).filter((name) => {
    if (name === "external_id") return wanted[name] !== id && wanted[name] !== external_id;
    if (name === "status") return !isSameStatus(wanted[name], stored[name]);
    if (shape.secrets?.includes(name)) return !isSameSecret(id, wanted[name], fingerprints?.[name]);
    return !isSame(wanted[name], stored[name]);
  });
}

/** For the plan. A value that is secret, or came from a variable, is not shown, and nor is the one before it. */
export function describeField(
  shape: Shape,
  entry: Entry,
  name: string,
  wanted: unknown,
  stored?: Fields,
): string {
  const isFromVariable = [...entry.variables.keys()].some((path) => path.split(".")[0] === name);
  // The URL that is being replaced may have come from a variable.
  const values = stored && name !== "url" ? [stored[name], wanted] : [wanted];
  const shown = values.map((value) => (value === null ? "none" : JSON.stringify(value)));
  if (shape.secrets?.includes(name) && (wanted === null || isDeepStrictEqual(wanted, {})))
    return `${name}: removed`;
  if (
    shape.secrets?.includes(name) ||
    isFromVariable ||
    shown.some(({ length }) => length > MAX_SHOWN_LENGTH)
  )
    return `${name}: ${stored ? "changed" : "given"}`;
  return `${name}: ${shown.join(" -> ")}`;
}

/** A secret that is to stay as it is stored, where none is. */
export function missingSecrets(shape: Shape, entry: Entry, thing: Thing | undefined): Mistake[] {
  function missingIn(value: unknown, fingerprint: unknown, path: string[]): Mistake[] {
    if (value instanceof Object) {
      const stored = Object.entries(fingerprint ?? {});
      return Object.entries(value).flatMap(([name, inner]) => {
        const found = stored.find(([other]) => other.toLowerCase() === name.toLowerCase());
        return missingIn(inner, found?.[1], [...path, name]);
      });
    }
    if (value !== MASK || fingerprint) return [];
    const variable = entry.variables.get(path.join("."));
    const remedy = variable ? `Set the environment variable ${variable}.` : "Give the value itself.";
    return [mistakeAt(entry.written, path, `No such secret is stored here yet. ${remedy}`)];
  }
  return (shape.secrets ?? []).flatMap((name) =>
    missingIn(entry.fields[name], thing?.fingerprints?.[name], [name]),
  );
}

export interface Matching<Item extends Entry> {
  pairs: [entry: Item, thing: Thing | undefined][];
  /** What the file leaves out. */
  extra: Thing[];
}

/**
 * By external_id, or by id. What is left is taken for a thing with no external_id that has its name or URL, so that
 * naming something that was made in the console does not make a second one.
 */
export function match<Item extends Entry>(
  kind: Kind,
  entries: Item[],
  stored: Thing[],
  mistakes: Mistake[],
): Matching<Item> {
  const extra = new Set(stored.filter((thing) => !kind.isForeign?.(thing)));
  const byName = new Map<unknown, Thing>(stored.map((thing) => [thing.id, thing]));
  for (const thing of stored) byName.set(nameOf(thing), thing);
  const named = entries.map(({ fields, written }) => {
    const thing = byName.get(fields.external_id);
    if (!thing || extra.delete(thing)) return thing;
    const owner = kind.isForeign?.(thing) ? "a connection or the parent" : "another entry of the file";
    mistakes.push(mistakeAt(written, ["external_id"], `The ${kind.noun} of this name belongs to ${owner}.`));
    return thing;
  });
  const pairs = entries.map((entry, index): [Item, Thing | undefined] => {
    if (named[index]) return [entry, named[index]];
    const marks = pick(wantedOf(kind, entry), kind.knownBy);
    if (Object.values(marks).includes(MASK)) return [entry, undefined];
    const isAlike = (thing: Thing): boolean =>
      thing.external_id === null && changedFields(kind, marks, thing).length === 0;
    const [thing, ...others] = [...extra].filter(isAlike);
    if (thing) extra.delete(thing);
    if (thing && others.length > 0) {
      const ids = [thing, ...others].map(({ id }) => id).join(", ");
      const message = `Several with no external_id are like this one. Give the id of the one meant: ${ids}.`;
      mistakes.push(mistakeAt(entry.written, ["external_id"], message));
    }
    return [entry, thing];
  });
  return { pairs, extra: [...extra] };
}
