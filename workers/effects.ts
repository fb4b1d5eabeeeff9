import type { EffectKind } from "@/lib/base/outbox/outbox";

/** The kinds of effect that only workers perform. Every process sends alerts, since one may be that no worker runs. */
export const EFFECT_KINDS: EffectKind[] = [];
