import { SECOND } from "@/lib/base/clock";
import type { Source as SourceRow } from "@/lib/base/db/generated/client";
import type { SqlRunner } from "@/lib/base/db/sql";
import type { Services } from "@/lib/base/process/services";
import { formerSecretsInForce } from "./app-secrets";

/** What ingest must know of a source. The source's id is all that Meta's request says about its workspace. */
export interface IngestSource {
  id: string;
  workspaceId: string;
  appSecrets: string[];
  verifyToken: string;
}

function readSource(
  db: SqlRunner,
  id: string,
): Promise<Pick<SourceRow, "workspaceId" | "sealedAppSecret" | "formerAppSecrets" | "sealedVerifyToken">[]> {
  return db.$queryRaw`
    SELECT workspace_id AS "workspaceId", sealed_app_secret AS "sealedAppSecret",
      former_app_secrets AS "formerAppSecrets", sealed_verify_token AS "sealedVerifyToken"
    FROM sources WHERE id = ${id}`;
}

const FRESH_MS = SECOND;
const SOURCE_ID = /^src_[0-9A-Z]{26}$/;

interface Lookup {
  askedAt: number;
  source: Promise<IngestSource | undefined>;
  found: IngestSource | undefined;
}

/** Saves a query for each of Meta's POSTs, at the price of seeing another process's change a second late. */
export class IngestSources {
  private readonly cache = new Map<string, Lookup>();

  constructor(private readonly services: Services) {}

  /** Without a wait, if the source was read a moment before `now`. */
  atHand(id: string, now: Date): IngestSource | undefined {
    const cached = this.cache.get(id);
    return cached && Math.abs(now.getTime() - cached.askedAt) < FRESH_MS ? cached.found : undefined;
  }

  find(id: string, maxAgeMs = FRESH_MS): Promise<IngestSource | undefined> {
    if (!SOURCE_ID.test(id)) return Promise.resolve(undefined);
    const now = this.services.clock.now().getTime();
    const cached = this.cache.get(id);
    if (cached && Math.abs(now - cached.askedAt) < maxAgeMs) return cached.source;
    const source = this.load(id);
    const lookup: Lookup = { askedAt: now, source, found: undefined };
    this.cache.set(id, lookup);
    // Only real sources stay, so made-up ids cannot fill memory.
    source.then(
      (found) => (found ? (lookup.found = found) : this.forget(id)),
      () => this.forget(id),
    );
    return source;
  }

  forget(id: string): void {
    this.cache.delete(id);
  }

  private async load(id: string): Promise<IngestSource | undefined> {
    const { hotSql, vault, clock } = this.services;
    const [source] = await readSource(hotSql, id);
    if (!source) return undefined;
    const formerSecrets = formerSecretsInForce(source, clock.now()).map(({ sealed }) => sealed);
    return {
      id,
      workspaceId: source.workspaceId,
      appSecrets: [source.sealedAppSecret, ...formerSecrets].map((sealed) => vault.open(sealed)),
      verifyToken: vault.open(source.sealedVerifyToken),
    };
  }
}

export function ingestSources(services: Services): IngestSources {
  return services.shared("ingest sources", () => new IngestSources(services));
}
