export type Tone = "neutral" | "accent" | "success" | "warning" | "danger";

export const TONE_TEXT: Record<Tone, string> = {
  neutral: "text-muted",
  accent: "text-accent",
  success: "text-success",
  warning: "text-warning",
  danger: "text-danger",
};

export const TONE_WASH: Record<Tone, string> = {
  neutral: "bg-sunken",
  accent: "bg-accent-soft",
  success: "bg-success-soft",
  warning: "bg-warning-soft",
  danger: "bg-danger-soft",
};

/** The colour of a bar, a line or a dot. Too light for text. */
export function toneFill(tone: Tone): string {
  return `var(--chart-${tone})`;
}
