import { SECOND } from "@/lib/core/clock";
import { repeat, type Repeating } from "@/lib/core/repeat";
import type { Services } from "../services";
import { sendDueMail } from "./send-mail";

/** Every process runs one, and none needs the queue: some mail says that the workers are gone. */
export function startMailer(services: Services): Repeating {
  return repeat(
    SECOND,
    () => sendDueMail(services),
    (err) => services.log.warn({ err }, "The outbox could not be read"),
  );
}
