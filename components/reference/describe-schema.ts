import { type ApiDocument, resolve, type Schema } from "./api-document";

export interface SchemaField {
  name: string;
  isRequired: boolean;
  schema: Schema;
}

function choicesOf(schema: Schema): Schema[] | undefined {
  return schema.anyOf ?? schema.oneOf;
}

/** As in `list of Delivery`, or `"open" | "closed" | null`. */
export function typeNameOf(schema: Schema): string {
  if (schema.$ref) return schema.$ref.slice(schema.$ref.lastIndexOf("/") + 1);
  const values = schema.const === undefined ? schema.enum : [schema.const];
  if (values) return values.map((value) => JSON.stringify(value)).join(" | ");
  const choices = choicesOf(schema);
  if (choices) return choices.map(typeNameOf).join(" | ");
  if (schema.items) return `list of ${typeNameOf(schema.items)}`;
  return schema.format ?? [schema.type ?? (schema.allOf ? "object" : "any")].flat().join(" | ");
}

/** The fields of an object, or of the objects that a list or a choice holds. */
export function fieldsOf(document: ApiDocument, unresolved: Schema): SchemaField[] {
  const schema = resolve(document, unresolved);
  const inner = [
    ...(choicesOf(schema) ?? []),
    ...(schema.allOf ?? []),
    ...(schema.items ? [schema.items] : []),
  ];
  const own = Object.entries(schema.properties ?? {}).map(([name, property]) => ({
    name,
    isRequired: schema.required?.includes(name) ?? false,
    schema: property,
  }));
  const all = [...inner.flatMap((part) => fieldsOf(document, part)), ...own];
  return [...new Map(all.map((field) => [field.name, field])).values()];
}

/** The least that a request must hold, with each field's name in place of its text. */
export function skeletonOf(document: ApiDocument, unresolved: Schema, name = ""): unknown {
  const schema = resolve(document, unresolved);
  const [choice] = choicesOf(schema) ?? [];
  if (choice) return skeletonOf(document, choice, name);
  if (schema.items) return [skeletonOf(document, schema.items, name)];
  if (schema.type === "object") {
    const required = fieldsOf(document, schema).filter(({ isRequired }) => isRequired);
    return Object.fromEntries(
      required.map((field) => [field.name, skeletonOf(document, field.schema, field.name)]),
    );
  }
  if (schema.type === "boolean") return true;
  return (
    schema.const ??
    schema.enum?.[0] ??
    (schema.type === "integer" || schema.type === "number" ? 1 : `<${name}>`)
  );
}
