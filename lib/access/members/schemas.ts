import { z } from "zod";
import { ROLES } from "@/lib/access/permissions";
import { expectedValues, oneOf } from "@/lib/base/input";
import { timestamp } from "@/lib/base/output";
import { idPageQuery } from "@/lib/base/pages";

export const listMembersSchema = z.strictObject(idPageQuery);

export const changeRoleSchema = z.strictObject({ role: oneOf(ROLES), expected: expectedValues });

export const memberSchema = z
  .object({
    id: z.string(),
    email: z.string(),
    name: z.string().nullable(),
    role: z.enum(ROLES),
    joined_at: timestamp,
  })
  .meta({ id: "Member" });

export type Member = z.infer<typeof memberSchema>;
export type ChangeRoleInput = z.infer<typeof changeRoleSchema>;
