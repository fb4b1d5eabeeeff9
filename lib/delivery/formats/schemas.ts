/** The shapes in which a receiver can be sent events. The first is the default. */
export const FORMATS = ["whabuzz", "standard", "cosend", "meta"] as const;

export type FormatName = (typeof FORMATS)[number];
