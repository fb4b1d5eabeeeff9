import type { z } from "zod";
import { queryBoolean } from "@/lib/base/input";
import { eventFiltersSchema } from "@/lib/log/events/schemas";

export const exportEventsSchema = eventFiltersSchema.extend({ include_raw: queryBoolean.default(true) });

export type ExportEventsInput = z.infer<typeof exportEventsSchema>;
