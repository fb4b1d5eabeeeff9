import { compareApis } from "./compare-apis";
import { compareSchemas } from "./compare-schemas";
import type { Surface } from "./describe-surface";

const missingFrom = (present: string[], wanted: string[]) => wanted.filter((item) => !present.includes(item));

function commandBreaks(was: Surface["commands"], is: Surface["commands"]) {
  return Object.entries(was).flatMap(([name, { offers, demands }]) => {
    const present = is[name];
    if (!present) return [`${name} is gone`];
    return [
      ...missingFrom(present.offers, offers).map((offer) => `${name} no longer has ${offer}`),
      ...missingFrom(demands, present.demands).map((demand) => `${name} now requires ${demand}`),
    ];
  });
}

function receiverBreaks(was: Surface["receiver"], is: Surface["receiver"]) {
  const [takes, gives] = [compareSchemas({ was, is }, "request"), compareSchemas({ was, is }, "response")];
  return Object.entries(was.exports).flatMap(([name, schema]) => {
    const at = `postern/receiver ${name}`;
    const present = is.exports[name];
    if (!present) return [`${at} is gone`];
    return [
      ...gives(schema, present, at),
      ...takes(schema.takes ?? {}, present.takes ?? {}, `${at} arguments`),
    ];
  });
}

function migrationBreaks(was: Surface["migrations"], is: Surface["migrations"]) {
  const released = Object.keys(was).sort();
  return [
    ...released
      .filter((name) => is[name] !== was[name])
      .map((name) => `The migration ${name} ${name in is ? "was edited" : "is gone"}`),
    // A new database would apply it before a released one, and an upgraded database after.
    ...missingFrom(released, Object.keys(is))
      .filter((name) => name < released.at(-1)!)
      .map((name) => `The migration ${name} is named to come before a released one`),
  ];
}

/** Everything in which the present surface would fail a user of the released one. Additions are not among it. */
export function findBreaks(was: Surface, is: Surface): string[] {
  const found = [
    ...compareApis(was.openApi, is.openApi),
    ...missingFrom(is.facts, was.facts).map((fact) => `No longer true: ${fact}`),
    ...commandBreaks(was.commands, is.commands),
    ...receiverBreaks(was.receiver, is.receiver),
    ...migrationBreaks(was.migrations, is.migrations),
  ];
  return [...new Set(found)];
}
