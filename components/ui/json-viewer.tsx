"use client";

import { ChevronRight } from "lucide-react";
import { useMemo, useState, type ReactNode } from "react";
import { parseJson } from "@/lib/whatsapp/json/parse";
import { isList, JsonNumber, JsonObject, type Json } from "@/lib/whatsapp/json/value";
import { writeJson } from "@/lib/whatsapp/json/write";
import { cn } from "./cn";
import { CodeFrame, type CodeFrameProps } from "./code-block";
import { formatCount, formatNumber } from "./format";

type Branch = JsonObject | readonly Json[];

/** A branch shows this many children at a time. */
const CHILDREN_PER_STEP = 100;
const LINES_AT_FIRST = 250;

function isBranch(value: Json): value is Branch {
  return value instanceof JsonObject || isList(value);
}

function sizeOf(branch: Branch): number {
  return isList(branch) ? branch.length : branch.members.size;
}

/** The first `count` children. Those of a list have no key. */
function childrenOf(branch: Branch, count: number): [key: string | null, value: Json][] {
  if (isList(branch)) return branch.slice(0, count).map((item) => [null, item]);
  const children: [string, Json][] = [];
  for (const entry of branch.members) if (children.push(entry) === count) break;
  return children;
}

/** The branches to unfold at first, outermost first, so that a document of any size starts as a few screens. */
function unfoldedAtFirst(root: Json): Set<Branch> {
  const unfolded = new Set<Branch>();
  const queue = [root];
  let lines = 0;
  for (const value of queue) {
    if (!isBranch(value)) continue;
    const cost = Math.min(sizeOf(value), CHILDREN_PER_STEP) + 1;
    if (lines + cost > LINES_AT_FIRST) continue;
    lines += cost;
    unfolded.add(value);
    queue.push(...childrenOf(value, CHILDREN_PER_STEP).map(([, child]) => child));
  }
  return unfolded;
}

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

const CHARACTERS_AT_FIRST = 1000;

interface JsonNodeProps<Value = Json> {
  name: string | null;
  value: Value;
  unfolded: ReadonlySet<Branch>;
  comma?: boolean;
}

function JsonNode({ value, ...props }: JsonNodeProps): ReactNode {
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

function LongText({ text, className }: { text: string; className?: string }): ReactNode {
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
