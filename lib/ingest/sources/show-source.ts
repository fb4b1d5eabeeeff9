import type { Source as SourceRow } from "@/lib/base/db/generated/client";
import { isoOrNull } from "@/lib/base/output";
import type { Services } from "@/lib/base/process/services";
import { formerSecretsInForce } from "./app-secrets";
import type { Source } from "./schemas";

export function ingestUrlOf({ publicUrl }: Services["config"], sourceId: string): string {
  return `${publicUrl}/ingest/${sourceId}`;
}

export function showSource({ config, clock, vault }: Services, source: SourceRow): Source {
  return {
    id: source.id,
    name: source.name,
    app_id: source.appId,
    ingest_url: ingestUrlOf(config, source.id),
    verify_token: vault.open(source.sealedVerifyToken),
    has_access_token: source.sealedAccessToken !== null,
    previous_app_secret_expires_at: formerSecretsInForce(source, clock.now())[0]?.expiresAt ?? null,
    silence_alert_minutes: source.silenceAlertMinutes,
    last_handshake_at: isoOrNull(source.lastHandshakeAt),
    last_event_at: isoOrNull(source.lastEventAt),
    signature_failures: Number(source.signatureFailures),
    signature_failures_in_a_row: Number(source.signatureFailuresInARow),
    last_signature_failure_at: isoOrNull(source.lastSignatureFailureAt),
    created_at: source.createdAt.toISOString(),
  };
}
