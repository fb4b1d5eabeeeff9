import { print, type Output } from "@/cli/system/print";
import type { Delivery } from "@/lib/delivery/history/schemas";
import { callApi, type ApiOptions } from "./api-client";

export async function deliveryCommand(
  verb: "cancel" | "retry",
  id: string,
  options: ApiOptions & Output,
): Promise<void> {
  const delivery = await callApi<Delivery>(
    options,
    `/v1/webhook-deliveries/${encodeURIComponent(id)}/${verb}`,
    {},
  );
  const isHeld = delivery.waiting_for === "resume" || delivery.waiting_for === "verification";
  const retried = isHeld ? "is due, and is sent once its endpoint is active" : "is due now";
  print(options, delivery, `${delivery.id} ${verb === "cancel" ? "is cancelled" : retried}.`);
}
