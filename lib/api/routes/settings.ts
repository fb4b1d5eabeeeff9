import {
  previewRetentionSchema,
  retentionPreviewSchema,
  settingsSchema,
  updateSettingsSchema,
} from "@/lib/data/retention/schemas";
import { getSettings, previewRetention, updateSettings } from "@/lib/data/retention/settings";
import { confirmClock } from "@/lib/monitoring/clock/clock-status";
import { clockStatusSchema, confirmClockSchema } from "@/lib/monitoring/clock/schemas";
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
    errors: ["conflict"],
    run: (context, { body }) => updateSettings(context, body),
  }),
  defineOperation({
    id: "confirmClock",
    method: "POST",
    path: "/v1/settings/confirm-clock",
    tag,
    summary: "Say that the clock is right, so that the purge goes on after a leap",
    access: "configure",
    body: confirmClockSchema,
    response: clockStatusSchema,
    run: (context, { body }) => confirmClock(context, body.now),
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
