"use client";

import { ChevronRight } from "lucide-react";
import { useState, type ReactNode } from "react";
import { isList, type Json, JsonNumber } from "@/lib/whatsapp/json/value";
import { cn } from "./cn";
import { formatCount, formatNumber } from "./format";
import { type Branch, CHILDREN_PER_STEP, childrenOf, isBranch, sizeOf } from "./json-outline";

const CHARACTERS_AT_FIRST = 1000;

interface JsonNodeProps<Value = Json> {
  name: string | null;
  value: Value;
  unfolded: ReadonlySet<Branch>;
  comma?: boolean;
}

export function JsonNode({ value, ...props }: JsonNodeProps): ReactNode {
  if (isBranch(value) && sizeOf(value) > 0) return <BranchNode value={value} {...props} />;
  return (
    <div>
      <Key name={props.name} />
      <Leaf value={value} />
      {props.comma && ","}
    </div>
  );
}

function Key({ name }: { name: string | null }): ReactNode {
  return name === null ? null : <span className="text-muted">{JSON.stringify(name)}: </span>;
}

function Leaf({ value }: { value: Json }): ReactNode {
  if (typeof value === "string") return <LongText text={JSON.stringify(value)} className="text-success" />;
  if (isBranch(value)) return isList(value) ? "[]" : "{}";
  return <span className="text-accent">{value instanceof JsonNumber ? value.digits : String(value)}</span>;
}

export function LongText({ text, className }: { text: string; className?: string }): ReactNode {
  const [shown, setShown] = useState(CHARACTERS_AT_FIRST);
  return (
    <>
      <span className={className}>{text.slice(0, shown)}</span>
      {text.length > shown && (
        <button type="button" className="ml-1 link" onClick={() => setShown(shown * 20)}>
          {formatCount(text.length - shown, "more character")}
        </button>
      )}
    </>
  );
}

function BranchNode({ name, value, unfolded, comma }: JsonNodeProps<Branch>): ReactNode {
  const [open, setOpen] = useState(unfolded.has(value));
  const [shown, setShown] = useState(CHILDREN_PER_STEP);
  const size = sizeOf(value);
  const [opening, closing, noun] = isList(value) ? ["[", "]", "item"] : ["{", "}", "key"];
  const end = comma ? `${closing},` : closing;
  return (
    <div>
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="relative rounded-sm text-left select-text hover:bg-ink/5"
      >
        <ChevronRight className={cn("absolute top-1 -left-3.5 size-3 text-muted", open && "rotate-90")} />
        <Key name={name} />
        {opening}
        {open ? (
          <span className="sr-only select-none">{formatCount(size, noun)}</span>
        ) : (
          <>
            <span className="px-1 text-muted">{formatCount(size, noun)}</span>
            {end}
          </>
        )}
      </button>
      {open && (
        <>
          <div className="ml-0.5 border-l pl-3.5">
            {childrenOf(value, shown).map(([key, child], index) => (
              <JsonNode key={index} name={key} value={child} unfolded={unfolded} comma={index < size - 1} />
            ))}
            {size > shown && (
              <button type="button" className="link" onClick={() => setShown(shown * 2)}>
                Show more ({formatNumber(size - shown)} left)
              </button>
            )}
          </div>
          {end}
        </>
      )}
    </div>
  );
}
