import { randomBytes } from "node:crypto";
import type { Context } from "../context";
import { insertKey } from "./insert-key";
import { showKey } from "./list-keys";
import type { CreateKeyInput, NewApiKey } from "./schemas";

export async function createKey(context: Context, input: CreateKeyInput): Promise<NewApiKey> {
  // The prefix lets a secret scanner know it, and hex lets a double click select it whole.
  const key = `postern_${input.scope}_${randomBytes(24).toString("hex")}`;
  const created = await context.db.$transaction((transaction) =>
    insertKey(transaction, context, { ...input, key }),
  );
  return { ...showKey(created), key };
}
