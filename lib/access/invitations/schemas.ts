import { z } from "zod";
import { linkToken, newPassword, personName } from "@/lib/access/account/schemas";
import { ROLES } from "@/lib/access/permissions";
import { emailAddress, oneOf } from "@/lib/base/input";
import { mailStateSchema } from "@/lib/base/mail/schemas";
import { timestamp } from "@/lib/base/output";
import { idPageQuery } from "@/lib/base/pages";

export const inviteSchema = z.strictObject({ email: emailAddress, role: oneOf(ROLES) });

export const listInvitationsSchema = z.strictObject(idPageQuery);

export const invitationTokenSchema = z.strictObject({ token: linkToken });

export const signUpSchema = invitationTokenSchema.extend({ password: newPassword, name: personName });

const offerSchema = z.object({
  id: z.string(),
  email: z.string(),
  role: z.enum(ROLES),
  invited_by: z.string(),
  created_at: timestamp,
  expires_at: timestamp,
});

export const invitationSchema = offerSchema
  .extend({
    mail: z
      .object({ state: mailStateSchema, last_error: z.string().nullable() })
      .nullable()
      .describe("What became of its email. Null if that is not known."),
  })
  .meta({ id: "Invitation" });

export const newInvitationSchema = invitationSchema
  .extend({ url: z.string().describe("The link that was mailed. Shown this once.") })
  .meta({ id: "NewInvitation" });

export const invitationPreviewSchema = offerSchema
  .extend({
    workspace_name: z.string(),
    has_account: z.boolean().describe("If so, the person signs in and accepts. If not, they sign up."),
  })
  .meta({ id: "InvitationPreview" });

export type Invitation = z.infer<typeof invitationSchema>;
export type NewInvitation = z.infer<typeof newInvitationSchema>;
export type InvitationPreview = z.infer<typeof invitationPreviewSchema>;
export type InviteInput = z.infer<typeof inviteSchema>;
export type SignUpInput = z.infer<typeof signUpSchema>;
