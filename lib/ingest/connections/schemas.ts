import { z } from "zod";
import { ATTEMPT_ERROR_NAMES } from "@/lib/base/http/attempt-errors";
import { expectedValues, listOf, oneOf, prefixedId, queryBoolean, text } from "@/lib/base/input";
import { deletedSchema, timestamp } from "@/lib/base/output";
import { idPageQuery } from "@/lib/base/pages";
import { createEndpointSchema, ENDPOINT_STATUSES } from "@/lib/delivery/endpoints/schemas";
import { FORMATS } from "@/lib/delivery/formats/schemas";
import { metaId } from "@/lib/whatsapp/schemas";

export const MODES = ["inbox", "forward", "direct"] as const;
/** Under Meta's names, in the order in which Meta looks at them. */
export const LEVELS = ["phone_number", "whatsapp_business_account", "application"] as const;
const RELAY_RESULTS = ["relayed", "failed", "busy", "unparsed"] as const;
export const DEFAULT_FORWARD_FORMAT = "cosend";

export const updateConnectionSchema = z.strictObject({
  mode: oneOf(MODES).optional(),
  destination_url: text(2048).nullish().describe("Your server, for forward and direct."),
  verify_token: text(500)
    .optional()
    .describe("What your server expects in Meta's handshake: for direct, or forward in the meta format."),
  format: oneOf(FORMATS).optional().describe("For forward; cosend by default."),
  secret: createEndpointSchema.shape.secret.describe("For forward: your own signing secret."),
});

export const importConnectionsSchema = z.strictObject({
  source_id: prefixedId("src")
    .optional()
    .describe("Not needed if there is one source, or the account has a connection."),
  waba_id: metaId,
});

export const createConnectionSchema = importConnectionsSchema.extend({
  phone_number_id: metaId,
  ...updateConnectionSchema.shape,
});

export const editConnectionSchema = updateConnectionSchema.extend({ expected: expectedValues });

export const listConnectionsSchema = z.strictObject({
  ...idPageQuery,
  source_id: listOf(prefixedId("src")).optional(),
  waba_id: listOf(metaId).optional(),
  phone_number_id: listOf(metaId).optional(),
  mode: listOf(oneOf(MODES)).optional(),
});

export const forcedDeleteSchema = z.strictObject({
  force: queryBoolean.optional().describe("Delete it even if an override at Meta cannot be cleared."),
});

export const listRelaysSchema = z.strictObject(idPageQuery);

const routeSchema = z
  .object({
    phone_number: z.string().nullable().describe("The number's override."),
    whatsapp_business_account: z.string().nullable().describe("The account's override."),
    application: z.string().nullable().describe("The app's callback."),
    in_force: z.enum(LEVELS).nullable().describe("The first level that is set."),
    url_in_force: z.string().nullable(),
    wanted_url: z.string().describe("Where the mode needs Meta to call."),
    app_subscribed: z.boolean().nullable().describe("Null when it is not known."),
    in_sync: z.boolean().nullable().describe("Null until the route has been read from Meta."),
    problem: z.string().nullable(),
    remedy: z.string().nullable().describe("What a repair would do."),
    checked_at: timestamp.nullable().describe("When the levels were last read."),
    check_error: z.string().nullable().describe("Why the last check failed."),
  })
  .meta({ id: "Route" });

export const connectionSchema = z
  .object({
    id: z.string(),
    source_id: z.string(),
    waba_id: z.string(),
    phone_number_id: z.string(),
    display_phone_number: z.string().nullable(),
    verified_name: z.string().nullable(),
    mode: z.enum(MODES),
    destination_url: z.string().nullable(),
    format: z.enum(FORMATS).nullable(),
    endpoint_id: z.uuid().nullable().describe("The endpoint that forwards."),
    endpoint_status: z.enum(ENDPOINT_STATUSES).nullable(),
    route: routeSchema,
    created_at: timestamp,
    updated_at: timestamp,
  })
  .meta({ id: "Connection" });

export const changedConnectionSchema = connectionSchema
  .extend({ secret: z.string().optional().describe("A new signing secret for forward, shown this once.") })
  .meta({ id: "ChangedConnection" });

export const deletedConnectionSchema = deletedSchema
  .extend({
    handed_to: z
      .string()
      .optional()
      .describe(
        "Set when clearing the number's override has sent its messages to something other than Postern.",
      ),
  })
  .meta({ id: "DeletedConnection" });

export const accountSchema = z
  .object({
    source_id: z.string(),
    waba_id: z.string(),
    override_url: z.string().nullable().describe("The account's override, as read from Meta."),
    connections: z.array(connectionSchema),
  })
  .meta({ id: "Account" });

export const importResultSchema = accountSchema
  .omit({ override_url: true })
  .extend({
    added: z.int(),
    skipped: z.array(z.string()).describe("Numbers that are connected through another source."),
  })
  .meta({ id: "ImportResult" });

export const relaySchema = z
  .object({
    id: z.string(),
    created_at: timestamp,
    fields: z.array(z.string()).describe('Meta\'s fields. One that Postern does not know is "other".'),
    size_bytes: z.int(),
    result: z.enum(RELAY_RESULTS),
    http_status: z.int().nullable(),
    error: z.enum(ATTEMPT_ERROR_NAMES).nullable(),
    explanation: z.string(),
  })
  .meta({ id: "Relay" });

export type Mode = (typeof MODES)[number];
export type Level = (typeof LEVELS)[number];
export type Route = z.infer<typeof routeSchema>;
export type Connection = z.infer<typeof connectionSchema>;
export type ChangedConnection = z.infer<typeof changedConnectionSchema>;
export type DeletedConnection = z.infer<typeof deletedConnectionSchema>;
export type Account = z.infer<typeof accountSchema>;
export type ImportResult = z.infer<typeof importResultSchema>;
export type Relay = z.infer<typeof relaySchema>;
export type CreateConnectionInput = z.infer<typeof createConnectionSchema>;
export type UpdateConnectionInput = z.infer<typeof updateConnectionSchema>;
export type EditConnectionInput = z.infer<typeof editConnectionSchema>;
export type ImportConnectionsInput = z.infer<typeof importConnectionsSchema>;
export type ListConnectionsInput = z.infer<typeof listConnectionsSchema>;
