import { timingSafeEqual } from "node:crypto";
import { hashToken } from "@/lib/access/tokens";
import { PosternError } from "@/lib/base/errors";
import type { Services } from "@/lib/base/process/services";
import { requireSource } from "./receive-post";

/** Meta sends this whenever the callback URL is set. Gives the text to answer with. */
export async function answerHandshake(
  services: Services,
  sourceId: string,
  query: URLSearchParams,
): Promise<string> {
  const { id, workspaceId, verifyToken } = await requireSource(services, sourceId, 0);
  const challenge = query.get("hub.challenge");
  if (query.get("hub.mode") !== "subscribe" || challenge === null) {
    throw new PosternError(
      "forbidden",
      "This URL is for Meta. A handshake needs hub.mode=subscribe, hub.verify_token and hub.challenge.",
    );
  }
  const given = query.get("hub.verify_token")?.trim() ?? "";
  if (!timingSafeEqual(Buffer.from(hashToken(given)), Buffer.from(hashToken(verifyToken)))) {
    throw new PosternError("forbidden", "hub.verify_token is not this source's verify token.");
  }
  await services.db.source.updateMany({
    where: { id, workspaceId },
    data: { lastHandshakeAt: services.clock.now() },
  });
  return challenge;
}
