export const BASE_HEADERS = { "Content-Type": "application/json", "User-Agent": "WhaBuzz-Webhooks/1" };

export interface AttemptFacts {
  eventId: string;
  eventType: string;
  deliveryId: string;
  number: number;
  receivedAt: Date;
  startedAt: Date;
}

/** Attempts do not store these but make them again for the inspector, so they may depend on nothing else. */
export function protocolHeaders(attempt: AttemptFacts): Record<string, string> {
  return {
    "X-WhaBuzz-Event-Id": attempt.eventId,
    "X-WhaBuzz-Event-Type": attempt.eventType,
    "X-WhaBuzz-Delivery-Id": attempt.deliveryId,
    "X-WhaBuzz-Attempt": String(attempt.number),
    "X-WhaBuzz-Received-At": attempt.receivedAt.toISOString(),
    "X-WhaBuzz-Processing-Ms": String(
      Math.max(0, attempt.startedAt.getTime() - attempt.receivedAt.getTime()),
    ),
    ...BASE_HEADERS,
  };
}
