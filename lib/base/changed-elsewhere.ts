import { isDeepStrictEqual } from "node:util";
import { invalidField, PosternError } from "./errors";

type Fields = Record<string, unknown>;

/**
 * Holds a change to its `expected` field. Call it with the row locked, and `shown` as a GET would give it. A field
 * that already has the wanted value is no conflict, so a change whose answer was lost can be sent again.
 */
export function refuseIfChanged(shown: Fields, expected: Fields = {}, wanted: Fields = {}): void {
  const names = Object.keys(expected);
  const unknown = names.find((name) => !Object.hasOwn(shown, name));
  if (unknown !== undefined)
    throw invalidField(`expected.${unknown}`, `Use one of ${Object.keys(shown).join(", ")}.`);

  const changed = names.filter(
    (name) =>
      !isDeepStrictEqual(shown[name], expected[name]) && !isDeepStrictEqual(shown[name], wanted[name]),
  );
  if (changed.length === 0) return;
  throw new PosternError(
    "conflict",
    `Nothing was saved, because this has changed since you read it: ${changed.join(", ")}. Check details.current, and send the change again.`,
    { reason: "changed_elsewhere", current: Object.fromEntries(changed.map((name) => [name, shown[name]])) },
  );
}
