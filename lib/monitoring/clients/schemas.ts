import { z } from "zod";
import { clientSchema } from "@/lib/access/clients/schemas";
import { text } from "@/lib/base/input";
import { timestamp } from "@/lib/base/output";
import { pageOf, pageQuery } from "@/lib/base/pages";

/** Worst first. */
export const CLIENT_HEALTHS = ["dead", "failing", "behind", "healthy"] as const;

export const listClientHealthSchema = z.strictObject({
  ...pageQuery(/^\d{1,4}$/),
  search: text(200).optional().describe("Part of a name, or a whole id, external_id or account id."),
});

const clientHealthSchema = clientSchema
  .extend({
    health: z
      .enum(CLIENT_HEALTHS)
      .describe(
        "dead: deliveries need a replay. failing: an endpoint fails, or holds deliveries back. behind: a delivery has waited over a minute.",
      ),
    backlog: z.int().describe("Unfinished deliveries, to its own endpoints and to the parent's."),
    dead: z.int().describe("Dead, and neither replayed nor dismissed."),
    last_event_at: timestamp.nullable(),
    shared_endpoints: z
      .array(
        z.object({
          id: z.uuid().describe("The copy in this client."),
          parent_endpoint_id: z.uuid(),
          circuit: z.enum(["closed", "open"]),
          backlog: z.int(),
          dead: z.int(),
        }),
      )
      .describe("How each for_clients endpoint fares with this client."),
  })
  .meta({ id: "ClientHealth" });

export const clientHealthPageSchema = pageOf(clientHealthSchema).extend({
  total: z.int().describe("Clients that match the search."),
  unhealthy: z.int().describe("How many of those are not healthy."),
});

export const unassignedAccountSchema = z
  .object({
    waba_id: z.string(),
    name: z.string().nullable().describe("The verified name of one of its numbers."),
    numbers: z.array(z.string()).describe("As they are displayed."),
    first_seen_at: timestamp,
  })
  .meta({ id: "UnassignedAccount" });

export type ClientHealth = z.infer<typeof clientHealthSchema>;
export type ClientHealthPage = z.infer<typeof clientHealthPageSchema>;
export type ListClientHealthInput = z.infer<typeof listClientHealthSchema>;
export type UnassignedAccount = z.infer<typeof unassignedAccountSchema>;
