import { PosternError } from "@/lib/base/errors";
import { envelopeSchema } from "@/lib/log/events/schemas";
import { STREAM_PATH, streamQuerySchema } from "@/lib/log/stream/schemas";
import { startingSeq } from "@/lib/log/stream/serve-stream";
import { defineOperation } from "../operation";

export const streamOperations = [
  defineOperation({
    id: "streamEvents",
    method: "GET",
    path: STREAM_PATH,
    tag: "Events",
    summary: "Stream events over a WebSocket",
    description:
      "Each text frame is one envelope: everything after since, then live events, in seq order with no gap or repeat. " +
      "A since that has expired or lies past the end is refused, and details.since is the one to use.",
    access: "read",
    query: streamQuerySchema,
    status: 101,
    response: envelopeSchema,
    errors: ["not_found", "limit_reached", "upgrade_required"],
    // The server takes upgrades before they come here. A browser hides why one was refused, and can ask this way.
    run: async (context, { query }) => {
      await startingSeq(context, query.since);
      throw new PosternError(
        "upgrade_required",
        "Connect with a WebSocket client, and let any proxy pass the Upgrade header. To poll, use GET /v1/events?since=.",
      );
    },
  }),
];
