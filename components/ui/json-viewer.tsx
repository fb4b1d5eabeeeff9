"use client";

import { useMemo, type ReactNode } from "react";
import { parseJson } from "@/lib/whatsapp/json/parse";
import type { Json } from "@/lib/whatsapp/json/value";
import { writeJson } from "@/lib/whatsapp/json/write";
import { cn } from "./cn";
import { CopyButton } from "./copy";
import { JsonNode, LongText } from "./json-node";
import { type Branch, unfoldedAtFirst } from "./json-outline";

interface JsonViewerProps {
  /** JSON as text, since `JSON.parse` would round long numbers. Other text is shown as it is. */
  text: string;
  /** What the text is, as in "Request body". */
  label: string;
  /** Chooses the part to show. */
  pick?: (document: Json) => Json;
  className?: string;
}

function read(text: string, pick?: (document: Json) => Json): { value: Json; unfolded: Set<Branch> } | null {
  try {
    const document = parseJson(text);
    const value = pick ? pick(document) : document;
    return { value, unfolded: unfoldedAtFirst(value) };
  } catch {
    return null;
  }
}

/** Draws only what is unfolded, so megabytes cost no more than a few screens. */
export function JsonViewer({ text, label, pick, className }: JsonViewerProps): ReactNode {
  const tree = useMemo(() => read(text, pick), [text, pick]);
  return (
    <div className="relative min-w-0 rounded-md border bg-canvas">
      <div
        role="group"
        aria-label={label}
        tabIndex={0}
        data-scrolls
        className={cn(
          "relative max-h-[36rem] overflow-auto rounded-md py-2 pr-10 pl-5 font-mono text-xs leading-5 wrap-anywhere whitespace-pre-wrap [font-variant-ligatures:none]",
          className,
        )}
      >
        {tree ? <JsonNode name={null} {...tree} /> : <LongText text={text} />}
      </div>
      <CopyButton
        value={() => (tree && pick ? writeJson(tree.value) : text)}
        label={`Copy ${label.toLowerCase()}`}
        className="absolute top-1 right-1 bg-canvas"
      />
    </div>
  );
}
