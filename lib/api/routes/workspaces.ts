import { nameWorkspaceSchema, renameWorkspaceSchema, workspaceSchema } from "@/lib/access/workspaces/schemas";
import { createWorkspace, getWorkspace, renameWorkspace } from "@/lib/access/workspaces/workspaces";
import { defineOperation } from "../operation";

const tag = "Workspaces";

export const workspaceOperations = [
  defineOperation({
    id: "createWorkspace",
    method: "POST",
    path: "/v1/workspaces",
    tag,
    summary: "Create a workspace",
    description: "For a person who owns a workspace already. They own the new one too.",
    access: "person",
    body: nameWorkspaceSchema,
    status: 201,
    response: workspaceSchema,
    run: (context, { body }) => createWorkspace(context, body.name),
  }),
  defineOperation({
    id: "getWorkspace",
    method: "GET",
    path: "/v1/workspace",
    tag,
    summary: "Get the caller's workspace",
    access: "read",
    response: workspaceSchema,
    run: (context) => getWorkspace(context),
  }),
  defineOperation({
    id: "renameWorkspace",
    method: "PATCH",
    path: "/v1/workspace",
    tag,
    summary: "Rename the workspace",
    access: "configure",
    body: renameWorkspaceSchema,
    response: workspaceSchema,
    errors: ["conflict"],
    run: (context, { body }) => renameWorkspace(context, body),
  }),
];
