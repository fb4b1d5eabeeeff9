import type { z } from "zod";
import { queryBoolean } from "@/lib/core/input";
import { eventFiltersSchema } from "@/lib/events/schemas";

export const exportEventsSchema = eventFiltersSchema.extend({ include_raw: queryBoolean.default(true) });

export type ExportEventsInput = z.infer<typeof exportEventsSchema>;
