import { z } from "zod";
import { oneOf } from "@/lib/core/input";
import { timestamp } from "@/lib/core/output";
import { idPageQuery } from "@/lib/core/pages";
import { ROLES } from "../permissions";

export const listMembersSchema = z.strictObject(idPageQuery);

export const changeRoleSchema = z.strictObject({ role: oneOf(ROLES) });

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
