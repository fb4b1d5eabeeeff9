import { z } from "zod";
import { PosternError } from "./errors";
import { listOf, text } from "./input";

// Labels are the caller's own words on an endpoint, a client, an automation or an alert channel: an `external_id`
// to find it by, and `metadata`. This file is safe for the browser.

const MAX_METADATA_KEYS = 20;

/** Commas separate the values of a list's filter, so an id with one could not be found. */
const externalId = text(255).refine((id) => !id.includes(","), "Leave out the comma.");

/** For the body of a create or a PATCH. */
export const labelFields = {
  external_id: externalId.nullish().describe("Your own id for it, unique for its kind in the workspace."),
  metadata: z
    .record(text(100), text(500, 0), "Use an object of names and strings.")
    .refine(
      (metadata) => Object.keys(metadata).length <= MAX_METADATA_KEYS,
      `Give at most ${MAX_METADATA_KEYS} entries.`,
    )
    .nullish()
    .describe(`Up to ${MAX_METADATA_KEYS} strings of your own. A PATCH replaces them all.`),
};

/** For the query of a list. */
export const labelFilter = { external_id: listOf(externalId).optional() };

/** For an answer. */
export const labelsShape = { external_id: z.string().nullable(), metadata: z.record(z.string(), z.string()) };

type LabelsInput = z.infer<z.ZodObject<typeof labelFields>>;
export type Labels = z.infer<z.ZodObject<typeof labelsShape>>;

/** What the input leaves out stays undefined, so an update keeps it. */
export function labelColumns({ external_id, metadata }: LabelsInput): {
  externalId?: string | null;
  metadata?: Labels["metadata"];
} {
  return { externalId: external_id, metadata: metadata === null ? {} : metadata };
}

export function showLabels(row: { externalId: string | null; metadata: unknown }): Labels {
  return { external_id: row.externalId, metadata: labelsShape.metadata.parse(row.metadata) };
}

/** For the `catch` of a write to a table whose only unique value that a caller chooses is `external_id`. */
export function refuseTakenExternalId(kind: string): (error: unknown) => never {
  return (error) => {
    if ((error as { code?: string }).code !== "P2002") throw error;
    throw new PosternError("conflict", `Another ${kind} has this external_id. Choose a different one.`, {
      fields: [{ path: "external_id", message: `Another ${kind} has this id.` }],
    });
  };
}
