import type { ComponentProps, ReactNode } from "react";
import { Select } from "@/components/ui/input";
import { FORMATS, type FormatName } from "@/lib/delivery/formats/schemas";

export const FORMAT_HINTS: Record<FormatName, string> = {
  whabuzz: "Postern's envelope, signed in X-WhaBuzz-Signature.",
  standard: "Postern's envelope, which any Standard Webhooks library can verify.",
  cosend: "The message, contact or conversation as the API shows it, signed as Stripe signs.",
  meta: "What Meta itself sends, for tools such as Chatwoot and n8n. Only events that came from Meta.",
};

export function hasRaw(format: FormatName): boolean {
  return format === "whabuzz" || format === "standard";
}

/** One request can carry the signatures of two formats only if they have the same body. */
export function canOverlap(from: FormatName, to: FormatName): boolean {
  return from !== to && hasRaw(from) && hasRaw(to);
}

export function FormatSelect(props: ComponentProps<"select">): ReactNode {
  return (
    <Select {...props}>
      {FORMATS.map((format) => (
        <option key={format}>{format}</option>
      ))}
    </Select>
  );
}
