import { getMe } from "@/lib/auth/account/get-me";
import { meSchema, setUpSchema, signedUpSchema } from "@/lib/auth/account/schemas";
import { setUp } from "@/lib/auth/first-run";
import { defineOperation } from "../operation";

const tag = "Account";

export const accountOperations = [
  defineOperation({
    id: "setUp",
    method: "POST",
    path: "/v1/setup",
    tag,
    summary: "Create the first owner",
    description: "Takes the token of the link that Postern prints while it has no owner.",
    access: "public",
    body: setUpSchema,
    status: 201,
    response: signedUpSchema,
    errors: ["forbidden", "conflict"],
    run: (context, { body }) => setUp(context, body),
  }),
  defineOperation({
    id: "getMe",
    method: "GET",
    path: "/v1/me",
    tag,
    summary: "Get the signed-in person",
    description: "With their workspaces, and their role in the one that Postern-Workspace names.",
    access: "person",
    response: meSchema,
    run: (context) => getMe(context),
  }),
];
