import { z } from "zod";

export type JsonSchema = z.core.JSONSchema.BaseSchema;

/** Turns Zod schemas into JSON Schema, and collects those that have an id as the document's components. */
export class SchemaBook {
  private readonly named = new Map<string, unknown>();

  /** What a caller may send. */
  input(schema: z.ZodType): JsonSchema {
    return this.convert(schema, "input", "Input");
  }

  /** What a caller gets. */
  output(schema: z.ZodType): JsonSchema {
    return this.convert(schema, "output", "");
  }

  components(): Record<string, unknown> {
    return Object.fromEntries([...this.named].sort(([left], [right]) => (left < right ? -1 : 1)));
  }

  private convert(schema: z.ZodType, io: "input" | "output", suffix: string): JsonSchema {
    // Only below the root does a schema with an id become a reference.
    const converted = z.toJSONSchema(z.object({ root: schema }), {
      io,
      override({ zodSchema, jsonSchema }) {
        // Zod leaves out the default of anything that it preprocesses.
        if (zodSchema instanceof z.ZodDefault) jsonSchema.default = zodSchema.def.defaultValue;
        // Answers may gain fields, and a generated client must not refuse those.
        if (io === "output" && jsonSchema.additionalProperties === false)
          delete jsonSchema.additionalProperties;
        if (jsonSchema.format) delete jsonSchema.pattern;
        if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
        if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      },
    });
    const { properties, $defs = {} } = JSON.parse(
      JSON.stringify(converted).replace(/"#\/\$defs\/(\w+)"/g, `"#/components/schemas/$1${suffix}"`),
    ) as { properties: { root: JsonSchema }; $defs?: Record<string, JsonSchema> };
    for (const [name, definition] of Object.entries($defs)) {
      const known = this.named.get(name + suffix);
      if (known && JSON.stringify(known) !== JSON.stringify(definition)) {
        throw new Error(`Two different schemas have the id ${name}.`);
      }
      this.named.set(name + suffix, definition);
    }
    return properties.root;
  }
}

export function jsonContent(schema: JsonSchema, example?: unknown): object {
  return { "application/json": { schema, example } };
}
