import {
  previewRetentionSchema,
  retentionPreviewSchema,
  settingsSchema,
  updateSettingsSchema,
} from "@/lib/data/retention/schemas";
import { getSettings, previewRetention, updateSettings } from "@/lib/data/retention/settings";
import { defineOperation } from "../operation";

const tag = "Settings";

export const settingsOperations = [
  defineOperation({
    id: "getSettings",
    method: "GET",
    path: "/v1/settings",
    tag,
    summary: "Get the settings and the storage in use",
    access: "read",
    response: settingsSchema,
    run: (context) => getSettings(context),
  }),
  defineOperation({
    id: "updateSettings",
    method: "PATCH",
    path: "/v1/settings",
    tag,
    summary: "Change the settings",
    access: "configure",
    body: updateSettingsSchema,
    response: settingsSchema,
    run: (context, { body }) => updateSettings(context, body),
  }),
  defineOperation({
    id: "previewRetention",
    method: "GET",
    path: "/v1/settings/retention-preview",
    tag,
    summary: "Count what a retention window would erase",
    access: "read",
    query: previewRetentionSchema,
    response: retentionPreviewSchema,
    run: (context, { query }) => previewRetention(context, query.retention_days),
  }),
];
