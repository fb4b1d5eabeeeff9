"use client";

import { useMemo, type ReactNode } from "react";
import { parseJson } from "@/lib/whatsapp/json/parse";
import type { Json } from "@/lib/whatsapp/json/value";
import { writeJson } from "@/lib/whatsapp/json/write";
import { cn } from "./cn";
import { CodeFrame, type CodeFrameProps } from "./code-frame";
import { JsonNode, LongText } from "./json-node";
import { type Branch, unfoldedAtFirst } from "./json-outline";

interface JsonViewerProps extends CodeFrameProps {
  /** JSON as text, since `JSON.parse` would round long numbers. Other text is shown as it is. */
  text: string;
  /** Chooses the part to show. */
  pick?: (document: Json) => Json;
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
export function JsonViewer({ text, pick, className, ...frame }: JsonViewerProps): ReactNode {
  const tree = useMemo(() => read(text, pick), [text, pick]);
  return (
    <CodeFrame
      {...frame}
      copies={() => (tree && pick ? writeJson(tree.value) : text)}
      className={cn("max-h-[36rem] pl-5 wrap-anywhere whitespace-pre-wrap", className)}
    >
      {tree ? <JsonNode name={null} {...tree} /> : <LongText text={text} />}
    </CodeFrame>
  );
}
