import { changeRole, listMembers, removeMember } from "@/lib/access/members/members";
import { changeRoleSchema, listMembersSchema, memberSchema } from "@/lib/access/members/schemas";
import { memberContext } from "@/lib/access/sign-in/member-context";
import { deletedSchema } from "@/lib/base/output";
import { pageOf } from "@/lib/base/pages";
import { defineOperation } from "../operation";

const tag = "Members";

export const memberOperations = [
  defineOperation({
    id: "listMembers",
    method: "GET",
    path: "/v1/members",
    tag,
    summary: "List members",
    access: "read",
    query: listMembersSchema,
    response: pageOf(memberSchema),
    run: (context, { query }) => listMembers(context, query),
  }),
  defineOperation({
    id: "changeMemberRole",
    method: "PATCH",
    path: "/v1/members/{id}",
    tag,
    summary: "Change a member's role",
    description:
      "The last owner must stay an owner. One who steps down loses the invitations that they sent.",
    access: "own",
    body: changeRoleSchema,
    response: memberSchema,
    errors: ["conflict"],
    run: (context, { params, body }) => changeRole(context, params.id, body),
  }),
  defineOperation({
    id: "removeMember",
    method: "DELETE",
    path: "/v1/members/{id}",
    tag,
    summary: "Remove a member",
    description:
      "Their access ends at once, and so do the invitations that they sent and their place in alert_emails. API keys that they made stay.",
    access: "own",
    response: deletedSchema,
    errors: ["conflict"],
    run: (context, { params }) => removeMember(context, params.id),
  }),
  defineOperation({
    id: "leaveWorkspace",
    method: "DELETE",
    path: "/v1/me/membership",
    tag,
    summary: "Leave the workspace",
    access: "person",
    response: deletedSchema,
    errors: ["conflict"],
    run: async (person) => removeMember(await memberContext(person), person.userId),
  }),
];
