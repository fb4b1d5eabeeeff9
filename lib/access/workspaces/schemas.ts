import { z } from "zod";
import { expectedValues, text } from "@/lib/base/input";
import { timestamp } from "@/lib/base/output";

export const nameWorkspaceSchema = z.strictObject({ name: text(100) });

export const renameWorkspaceSchema = nameWorkspaceSchema.extend({ expected: expectedValues });

export const workspaceSchema = z
  .object({ id: z.uuid(), name: z.string(), created_at: timestamp })
  .meta({ id: "Workspace" });

export type Workspace = z.infer<typeof workspaceSchema>;
export type RenameWorkspaceInput = z.infer<typeof renameWorkspaceSchema>;
