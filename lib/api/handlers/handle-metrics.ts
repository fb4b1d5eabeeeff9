import { hashToken } from "@/lib/access/tokens";
import { errorAnswer, textAnswer, type HttpAnswer } from "@/lib/api/responses";
import { PosternError } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import type { Services } from "@/lib/base/process/services";
import { collectMetrics } from "@/lib/monitoring/metrics/metrics";

function requireToken({ config }: Services, authorization: string | null): void {
  if (config.metricsToken === undefined)
    throw new PosternError("not_found", "Metrics are off. Set POSTERN_METRICS_TOKEN to turn them on.");
  const given = /^Bearer\s+(.+)$/i.exec(authorization?.trim() ?? "")?.[1] ?? "";
  // Comparing hashes takes a time that says nothing about the token.
  if (hashToken(given) !== hashToken(config.metricsToken))
    throw new PosternError("unauthorized", "Send POSTERN_METRICS_TOKEN as Authorization: Bearer <token>.");
}

/** Metrics span every workspace, so no workspace's API key opens them. */
export async function handleMetrics(services: Services, authorization: string | null): Promise<HttpAnswer> {
  try {
    requireToken(services, authorization);
    const registry = await collectMetrics(services);
    const answer = textAnswer(200, await registry.metrics());
    return { ...answer, headers: { ...answer.headers, "Content-Type": registry.contentType } };
  } catch (error) {
    return errorAnswer(error, newId("req", services.clock.now()), services.log);
  }
}
