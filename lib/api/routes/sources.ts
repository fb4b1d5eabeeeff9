import { deletedSchema } from "@/lib/base/output";
import { pageOf } from "@/lib/base/pages";
import { deleteSource } from "@/lib/ingest/connections/delete-source";
import { forcedDeleteSchema } from "@/lib/ingest/connections/schemas";
import { getSource, listSources } from "@/lib/ingest/sources/read-sources";
import { createSource, updateSource } from "@/lib/ingest/sources/save-source";
import {
  createSourceSchema,
  listSourcesSchema,
  sourceSchema,
  updateSourceSchema,
} from "@/lib/ingest/sources/schemas";
import { defineOperation } from "../operation";

const tag = "Sources";

export const sourceOperations = [
  defineOperation({
    id: "createSource",
    method: "POST",
    path: "/v1/sources",
    tag,
    summary: "Add a source",
    description:
      "A source is one Meta app. Paste its ingest_url and verify_token into the app's webhook settings.",
    access: "operate",
    body: createSourceSchema,
    status: 201,
    response: sourceSchema,
    errors: ["conflict"],
    run: (context, { body }) => createSource(context, body),
  }),
  defineOperation({
    id: "listSources",
    method: "GET",
    path: "/v1/sources",
    tag,
    summary: "List sources",
    access: "read",
    query: listSourcesSchema,
    response: pageOf(sourceSchema),
    run: (context, { query }) => listSources(context, query),
  }),
  defineOperation({
    id: "getSource",
    method: "GET",
    path: "/v1/sources/{id}",
    tag,
    summary: "Get a source",
    access: "read",
    response: sourceSchema,
    run: (context, { params }) => getSource(context, params.id),
  }),
  defineOperation({
    id: "updateSource",
    method: "PATCH",
    path: "/v1/sources/{id}",
    tag,
    summary: "Change a source",
    description: "After app_secret is changed, the old one is accepted for 24 hours.",
    access: "operate",
    body: updateSourceSchema,
    response: sourceSchema,
    errors: ["conflict"],
    run: (context, { params, body }) => updateSource(context, params.id, body),
  }),
  defineOperation({
    id: "deleteSource",
    method: "DELETE",
    path: "/v1/sources/{id}",
    tag,
    summary: "Delete a source",
    description:
      "Its ingest URL answers 404 from then on. Its events stay. Its connections are deleted, and the overrides that Postern set for them are cleared.",
    access: "operate",
    query: forcedDeleteSchema,
    response: deletedSchema,
    errors: ["conflict", "meta_error"],
    run: (context, { params, query }) => deleteSource(context, params.id, query.force),
  }),
];
