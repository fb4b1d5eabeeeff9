export type Schema = Record<string, any>;

/** A `request` must take all that it took. A `response` must give all that it gave, and no other type. */
type Direction = "request" | "response";

/** The documents in which the released and the present schema's `$ref`s are found. */
export interface Documents {
  was: object;
  is: object;
}

const ANYTHING: Schema = {};
const FLOORS = ["minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties"];
const CEILINGS = ["maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties"];

export function resolve(document: object, node: Schema): Schema {
  if (!node.$ref) return node;
  const { $ref, ...beside } = node;
  const target = ($ref as string)
    .split("/")
    .slice(1)
    .reduce((parent: any, key) => parent[key], document);
  return { ...resolve(document, target), ...beside };
}

function merge(first: Schema, second: Schema): Schema {
  const properties = { ...first.properties };
  for (const [name, schema] of Object.entries(second.properties ?? {}))
    properties[name] = properties[name] ? { allOf: [properties[name], schema] } : schema;
  return {
    ...first,
    ...second,
    properties,
    required: [...(first.required ?? []), ...(second.required ?? [])],
  };
}

/** The alternatives that a schema allows, each of one type, however the schema spells them. */
function variantsOf(document: object, schema: Schema): Schema[] {
  const { anyOf, oneOf, allOf = [], const: only, ...own } = resolve(document, schema);
  if (only !== undefined) Object.assign(own, { enum: [only], type: own.type ?? typeof only });
  const alternatives = (anyOf ?? oneOf)?.flatMap((each: Schema) => variantsOf(document, each));
  const parts: Schema[][] = [
    ...allOf.map((part: Schema) => variantsOf(document, part)),
    ...(alternatives ? [alternatives] : []),
  ];
  return parts
    .reduce((sofar, part) => sofar.flatMap((first) => part.map((second) => merge(first, second))), [own])
    .flatMap((variant) => [variant.type].flat().map((type) => ({ ...variant, type })));
}

/** What tells one alternative from its siblings: its one value, or that of its `type` field. */
const tagOf = (variant: Schema) =>
  variant.enum?.length === 1 ? variant.enum[0] : variant.properties?.type?.const;

function narrowedLimits(was: Schema, is: Schema) {
  return [
    ...FLOORS.filter((limit) => is[limit] > (was[limit] ?? (limit.endsWith("imum") ? -Infinity : 0))),
    ...CEILINGS.filter((limit) => is[limit] < (was[limit] ?? Infinity)),
    ...["pattern", "format"].filter((limit) => is[limit] !== undefined && is[limit] !== was[limit]),
    ...(is.enum && !was.enum ? ["enum"] : []),
    ...(is.additionalProperties === false && was.additionalProperties !== false
      ? ["additionalProperties"]
      : []),
  ];
}

/** Says how a present schema would fail a program that was written against the released one. */
export function compareSchemas(documents: Documents, direction: Direction) {
  const compared = new Map<Schema, Map<Schema, string[]>>();

  function fits(was: Schema, is: Schema) {
    if (was.type === is.type) return true;
    const [narrow, wide] = direction === "request" ? [was.type, is.type] : [is.type, was.type];
    return wide === undefined || (narrow === "integer" && wide === "number");
  }

  function fieldBreaks(was: Schema, is: Schema, at: string): string[] {
    const [wasRequired, isRequired]: [string[], string[]] = [was.required ?? [], is.required ?? []];
    const fields = Object.entries<Schema>(was.properties ?? {});
    const kept = fields.flatMap(([name, schema]) =>
      is.properties?.[name]
        ? breaks(schema, is.properties[name], `${at}.${name}`)
        : [`${at}.${name} is gone`],
    );
    const presence =
      direction === "request"
        ? isRequired
            .filter((name) => !wasRequired.includes(name))
            .map((name) => `${at}.${name} is now required`)
        : wasRequired
            .filter((name) => is.properties?.[name] && !isRequired.includes(name))
            .map((name) => `${at}.${name} may now be missing`);
    const members = ["items", "additionalProperties"]
      .filter((keyword) => typeof was[keyword] === "object")
      .flatMap((keyword) => breaks(was[keyword], is[keyword] || ANYTHING, `${at}[]`));
    return [...kept, ...presence, ...members];
  }

  function variantBreaks(was: Schema, is: Schema, at: string): string[] {
    const lostValues = is.enum ? (was.enum ?? []).filter((value: unknown) => !is.enum.includes(value)) : [];
    const found = lostValues.map((value: unknown) => `${at} has lost the value ${JSON.stringify(value)}`);
    if (direction === "request") {
      found.push(...narrowedLimits(was, is).map((limit) => `${at} has a stricter ${limit}`));
      if ("default" in was && JSON.stringify(was.default) !== JSON.stringify(is.default))
        found.push(`${at} has another default`);
    } else if (was.format && was.format !== is.format) {
      found.push(`${at} is no longer a ${was.format}`);
    }
    return [...found, ...fieldBreaks(was, is, at)];
  }

  function unionBreaks(before: Schema[], after: Schema[], at: string): string[] {
    const typesOf = (variants: Schema[]) =>
      [...new Set(variants.map(({ type }) => type ?? "anything"))].join(" or ");
    const hasLostType = before.some((was) => !after.some((is) => fits(was, is)));
    const hasGainedType = after.some((is) => !before.some((was) => fits(was, is)));
    if (hasLostType || (direction === "response" && hasGainedType))
      return [`${at} was ${typesOf(before)}, and is ${typesOf(after)}`];
    // Alternatives have no names, so each is held against the one that it is most like.
    return before.flatMap((was) => {
      const candidates = after.filter((is) => fits(was, is));
      const twin = candidates.find((is) => tagOf(was) !== undefined && tagOf(is) === tagOf(was));
      return (twin ? [twin] : candidates)
        .map((is) => variantBreaks(was, is, at))
        .reduce((best, next) => (next.length < best.length ? next : best));
    });
  }

  function breaks(was: Schema, is: Schema, at: string): string[] {
    if (!compared.has(was)) compared.set(was, new Map());
    const results = compared.get(was)!;
    if (!results.has(is)) {
      // Entered first, so that a schema which holds itself comes to an end.
      results.set(is, []);
      results.set(is, unionBreaks(variantsOf(documents.was, was), variantsOf(documents.is, is), ""));
    }
    return results.get(is)!.map((found) => at + found);
  }

  return breaks;
}
