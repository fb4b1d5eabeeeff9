import { graphFailureOf } from "@/lib/base/graph/failures";
import type { Vault } from "@/lib/base/vault";
import { notApplied, type Callback, type MetaApp } from "./meta-app";
import type { ConnectionRow } from "./read-connections";
import { isSameUrl, type Levels } from "./route";

export function directCallbackOf(
  vault: Vault,
  { directUrl, sealedVerifyToken }: ConnectionRow,
): Callback | null {
  return directUrl && sealedVerifyToken
    ? { url: directUrl, verifyToken: vault.open(sealedVerifyToken) }
    : null;
}

/** Sets the URL that Meta calls for one number in place of the app's, reads it back, and can put back what was there. */
export class NumberOverride {
  private mayHaveChanged = false;

  constructor(
    private readonly app: MetaApp,
    private readonly phoneNumberId: string,
    private readonly former: Levels,
  ) {}

  /** Null clears it. */
  async change(wanted: Callback | null): Promise<Levels> {
    const wantedUrl = wanted?.url ?? null;
    let unanswered: unknown;
    try {
      await this.app.writeNumberOverride(this.phoneNumberId, wanted);
    } catch (error) {
      // With no answer to the write, the read-back tells what happened.
      if (graphFailureOf(error)?.outcome !== "unknown") throw error;
      unanswered = error;
    }
    this.mayHaveChanged = true;
    const levels = await this.app.readLevels(this.phoneNumberId);
    this.mayHaveChanged = !isSameUrl(levels.numberOverride, this.former.numberOverride);
    if (isSameUrl(levels.numberOverride, wantedUrl)) return levels;
    throw unanswered ?? notApplied("the number's override", wantedUrl, levels.numberOverride);
  }

  /** Meta never tells a verify token, so an override can be put back only if it is one of the `known`. */
  async undo(known: (Callback | null)[]): Promise<void> {
    const { numberOverride } = this.former;
    const former =
      numberOverride && known.find((callback) => callback && isSameUrl(callback.url, numberOverride));
    if (this.mayHaveChanged && former !== undefined)
      await this.app.writeNumberOverride(this.phoneNumberId, former || null);
  }
}
