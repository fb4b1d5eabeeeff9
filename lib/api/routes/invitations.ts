import { signedUpSchema } from "@/lib/access/account/schemas";
import { acceptInvitation, previewInvitation, signUp } from "@/lib/access/invitations/accept-invitation";
import { invite, listInvitations, withdrawInvitation } from "@/lib/access/invitations/invitations";
import {
  invitationPreviewSchema,
  invitationSchema,
  invitationTokenSchema,
  inviteSchema,
  listInvitationsSchema,
  newInvitationSchema,
  signUpSchema,
} from "@/lib/access/invitations/schemas";
import { deletedSchema } from "@/lib/base/output";
import { pageOf } from "@/lib/base/pages";
import { defineOperation } from "../operation";

const tag = "Members";

export const invitationOperations = [
  defineOperation({
    id: "createInvitation",
    method: "POST",
    path: "/v1/invitations",
    tag,
    summary: "Invite someone",
    description: "Mails a link that works once, for 7 days. Inviting the address again replaces it.",
    access: "own",
    body: inviteSchema,
    status: 201,
    response: newInvitationSchema,
    errors: ["conflict"],
    run: (context, { body }) => invite(context, body),
  }),
  defineOperation({
    id: "listInvitations",
    method: "GET",
    path: "/v1/invitations",
    tag,
    summary: "List open invitations",
    access: "own",
    query: listInvitationsSchema,
    response: pageOf(invitationSchema),
    run: (context, { query }) => listInvitations(context, query),
  }),
  defineOperation({
    id: "withdrawInvitation",
    method: "DELETE",
    path: "/v1/invitations/{id}",
    tag,
    summary: "Withdraw an invitation",
    access: "own",
    response: deletedSchema,
    run: (context, { params }) => withdrawInvitation(context, params.id),
  }),
  defineOperation({
    id: "previewInvitation",
    method: "POST",
    path: "/v1/invitations/preview",
    tag,
    summary: "See what an invitation link offers",
    access: "public",
    body: invitationTokenSchema,
    response: invitationPreviewSchema,
    errors: ["not_found"],
    run: (context, { body }) => previewInvitation(context, body.token),
  }),
  defineOperation({
    id: "signUpWithInvitation",
    method: "POST",
    path: "/v1/invitations/sign-up",
    tag,
    summary: "Accept an invitation with a new account",
    access: "public",
    body: signUpSchema,
    status: 201,
    response: signedUpSchema,
    errors: ["not_found", "conflict"],
    run: (context, { body }) => signUp(context, body),
  }),
  defineOperation({
    id: "acceptInvitation",
    method: "POST",
    path: "/v1/invitations/accept",
    tag,
    summary: "Accept an invitation with your account",
    access: "person",
    body: invitationTokenSchema,
    response: signedUpSchema,
    errors: ["not_found"],
    run: (context, { body }) => acceptInvitation(context, body.token),
  }),
];
