import { mailEffect } from "@/lib/base/mail/outbox";
import { performNext, type EffectKind } from "@/lib/base/outbox/outbox";
import type { Services } from "@/lib/base/process/services";

/** Tries each effect of a kind that is due, as a running outbox would. */
export async function performDue(services: Services, kind: EffectKind) {
  while (await performNext(services, kind));
}

export const sendDueMail = (services: Services) => performDue(services, mailEffect);
