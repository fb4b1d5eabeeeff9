import type { EffectKind } from "@/lib/base/outbox/outbox";
import { automationRuns } from "@/lib/inbox/automations/perform-run";
import { FETCH_NEW_FILE, FETCH_OLDER_FILE } from "@/lib/inbox/media/fetch-file";

/** The kinds of effect that only workers perform. Every process sends alerts, since one may be that no worker runs. */
export const EFFECT_KINDS: EffectKind[] = [automationRuns, FETCH_NEW_FILE, FETCH_OLDER_FILE];
