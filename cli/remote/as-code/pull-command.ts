import { stringify } from "yaml";
import type { ApiOptions } from "@/cli/remote/api-client";
import { print, type Output } from "@/cli/system/print";
import { changedFields, isSame, nameOf } from "./compare";
import { CLIENTS, SETTINGS, type Fields, type Kind, type Shape, type Thing } from "./kinds";
import { checkConnection, listAll, readStored, readStoredOfClients, type Stored } from "./patient-api";
import { VERBATIM_FIELDS } from "./read-entry";

/** Postern makes these where a file gives none, so a file needs no variable for them. */
const GENERATED_SECRETS = ["secret", "verify_token"];

/** So that `apply` takes no stored text for a variable. */
function escaped(value: unknown): unknown {
  if (typeof value === "string") return value.replaceAll("${", () => "$${");
  if (Array.isArray(value)) return value.map(escaped);
  if (!(value instanceof Object)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, escaped(inner)]));
}

class Writer {
  private readonly variables = new Set<string>();

  contents({ settings, lists }: Stored, owner: string[]): Fields {
    const contents: Fields = { settings: this.fields(SETTINGS, settings, owner) };
    for (const [kind, things] of lists) {
      const own = things.filter((thing) => !kind.isForeign?.(thing));
      if (own.length > 0) contents[kind.key] = own.map((thing) => this.entry(kind, thing, owner));
    }
    return contents;
  }

  entry(kind: Kind, thing: Thing, owner: string[]): Fields {
    const fields = this.fields(kind, { ...thing, external_id: nameOf(thing) }, [
      ...owner,
      kind.noun,
      nameOf(thing),
    ]);
    return { external_id: fields.external_id, ...fields };
  }

  /** Only those that are not at their default. */
  private fields(shape: Shape, stored: Fields, owner: string[]): Fields {
    const defaults = shape.defaults(stored);
    const fields = Object.keys(shape.schema.shape).map((name) => {
      if (shape.secrets?.includes(name)) return [name, this.secret(shape, stored as Thing, name, owner)];
      if (name in defaults && isSame(stored[name], defaults[name])) return [name, undefined];
      return [name, VERBATIM_FIELDS.includes(name) ? stored[name] : escaped(stored[name])];
    });
    return Object.fromEntries(fields.filter(([, value]) => value !== undefined));
  }

  private secret(shape: Shape, thing: Thing, name: string, owner: string[]): unknown {
    const fingerprint = thing.fingerprints?.[name];
    if (!fingerprint || GENERATED_SECRETS.includes(name)) return undefined;
    const byDefault = shape.defaults(thing)[name];
    if (byDefault && changedFields(shape, { [name]: byDefault }, thing).length === 0) return undefined;
    if (typeof fingerprint === "string") return this.variable([...owner, name]);
    return Object.fromEntries(
      Object.keys(fingerprint).map((header) => [header, this.variable([...owner, header])]),
    );
  }

  private variable(words: string[]): string {
    const stem = words.join("_").toUpperCase().replace(/\W+/g, "_");
    let name = stem;
    for (let count = 2; this.variables.has(name); count++) name = `${stem}_${count}`;
    this.variables.add(name);
    return `\${${name}:-stored}`;
  }
}

/** It changes nothing, and a read key will do. */
export async function pullCommand(options: ApiOptions & Output): Promise<void> {
  await checkConnection(options);
  const writer = new Writer();
  const configuration = writer.contents(await readStored(options), []);
  const clients = options.workspace ? [] : await listAll(options, CLIENTS);
  const stored = await readStoredOfClients(options, clients);
  if (clients.length > 0) {
    configuration.clients = clients.map((client) => ({
      ...writer.entry(CLIENTS, client, []),
      ...writer.contents(stored.get(client) as Stored, [CLIENTS.noun, nameOf(client)]),
    }));
  }
  // Text that an older YAML would take for something else, such as "no" or "09:00", gets quotes too.
  const yaml = stringify(configuration, { compat: "yaml-1.1", lineWidth: 0, aliasDuplicateObjects: false });
  print(options, configuration, yaml.replace(/\n$/, ""));
}
