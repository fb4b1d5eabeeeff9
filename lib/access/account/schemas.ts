import { z } from "zod";
import { PERMISSIONS, ROLES } from "@/lib/access/permissions";
import { emailAddress, expectedValues, text } from "@/lib/base/input";
import { timestamp } from "@/lib/base/output";

export const MIN_PASSWORD_LENGTH = 8;

export const newPassword = text(256, MIN_PASSWORD_LENGTH);
export const linkToken = text(200).describe("The token in the link.");
export const personName = text(100, 0)
  .transform((name) => name || null)
  .nullish();

export const setUpSchema = z.strictObject({
  token: linkToken,
  email: emailAddress,
  password: newPassword,
  name: personName,
  workspace_name: text(100).optional(),
});

export const updateMeSchema = z.strictObject({ name: personName, expected: expectedValues });

export const changePasswordSchema = z.strictObject({
  current_password: text(1000),
  new_password: newPassword,
});

export const requestResetSchema = z.strictObject({ email: emailAddress });

export const resetLinkSchema = z.strictObject({ token: linkToken });

export const resetPasswordSchema = resetLinkSchema.extend({ password: newPassword });

export const accountSchema = z.object({ email: z.string() }).meta({ id: "AccountEmail" });

export const signedUpSchema = z
  .object({ email: z.string(), workspace_id: z.uuid() })
  .meta({ id: "SignedUp" });

export const meSchema = z
  .object({
    user: z.object({
      id: z.string(),
      email: z.string(),
      name: z.string().nullable(),
      has_password: z.boolean().describe("False for a person who only uses single sign-on."),
    }),
    workspace: z.object({ id: z.uuid(), name: z.string() }),
    role: z.enum(ROLES),
    permissions: z.array(z.enum(PERMISSIONS)),
    workspaces: z.array(z.object({ id: z.uuid(), name: z.string(), role: z.enum(ROLES) })),
    parent: z
      .object({ id: z.uuid().nullable().describe("Only for its own members."), name: z.string() })
      .nullable()
      .describe("In a client: the workspace that runs it."),
    portal_ends_at: timestamp
      .nullable()
      .describe("Set for a visitor who came through a portal link, and so has no account or email address."),
  })
  .meta({ id: "Me" });

export const signInOptionsSchema = z
  .object({
    needs_owner: z.boolean().describe("True until the setup link has been used."),
    single_sign_on: z.boolean(),
    sends_mail: z.boolean().describe("False while mail is only saved in the data folder."),
  })
  .meta({ id: "SignInOptions" });

export type SignInOptions = z.infer<typeof signInOptionsSchema>;
export type Me = z.infer<typeof meSchema>;
export type Account = z.infer<typeof accountSchema>;
export type SignedUp = z.infer<typeof signedUpSchema>;
export type SetUpInput = z.infer<typeof setUpSchema>;
export type UpdateMeInput = z.infer<typeof updateMeSchema>;
export type ChangePasswordInput = z.infer<typeof changePasswordSchema>;
export type ResetPasswordInput = z.infer<typeof resetPasswordSchema>;
