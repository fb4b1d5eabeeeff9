import { useApiQuery } from "@/components/api/use-api";
import type { Connection } from "@/lib/ingest/connections/schemas";

interface Numbers {
  count: number;
  find: (phoneNumberId: string | null) => Connection | undefined;
  nameOf: (phoneNumberId: string | null) => string;
}

/** The business's own numbers. */
export function useNumbers(): Numbers {
  const connections =
    useApiQuery("/v1/connections", { query: { limit: 200 } }, { staleTime: 30_000 }).data?.data ?? [];
  const find: Numbers["find"] = (id) => connections.find(({ phone_number_id }) => phone_number_id === id);
  return {
    count: connections.length,
    find,
    nameOf: (id) => find(id)?.display_phone_number?.replace(/^(?=\d)/, "+") ?? id ?? "an unknown number",
  };
}
