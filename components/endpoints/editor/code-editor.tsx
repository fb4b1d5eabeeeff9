"use client";

import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import {
  bracketMatching,
  HighlightStyle,
  indentOnInput,
  syntaxHighlighting,
  type Language,
} from "@codemirror/language";
import { Compartment, EditorState, Transaction, type Extension } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { useEffect, useEffectEvent, useId, useRef, type ReactNode } from "react";
import { cn } from "@/components/ui/cn";

/** The colours are the console's variables, so one theme serves light and dark. */
const LOOK = [
  EditorView.theme({
    "&": { flex: "1", minWidth: "0", maxHeight: "32rem" },
    "&.cm-focused": { outline: "2px solid var(--accent)", outlineOffset: "-1px", borderRadius: "inherit" },
    ".cm-scroller": {
      flex: "1",
      fontFamily: "var(--font-mono)",
      lineHeight: "1.25rem",
      fontVariantLigatures: "none",
    },
    ".cm-content": { padding: "0.5rem 0", caretColor: "var(--ink)" },
    ".cm-gutters": { border: "none", paddingLeft: "0.25rem", background: "none", color: "var(--muted)" },
    ".cm-placeholder": { color: "var(--muted)" },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: [tags.string, tags.regexp], color: "var(--success)" },
      { tag: [tags.keyword, tags.number, tags.bool, tags.null], color: "var(--accent)" },
      { tag: tags.comment, color: "var(--muted)" },
    ]),
  ),
];

const EDITING = [
  lineNumbers(),
  history(),
  indentOnInput(),
  bracketMatching(),
  EditorView.lineWrapping,
  // Tab is left to the browser, so that it leaves the editor as it does any field.
  keymap.of([...defaultKeymap, ...historyKeymap]),
];

const fromProps = new Compartment();

function markLine(line: number | undefined): Extension {
  return EditorView.decorations.compute(["doc"], ({ doc }) =>
    line && line <= doc.lines
      ? Decoration.set(Decoration.line({ class: "bg-danger-soft" }).range(doc.line(line).from))
      : Decoration.none,
  );
}

export interface CodeProblem {
  message: string;
  line?: number;
}

interface CodeEditorProps {
  label: string;
  language: Language;
  value: string;
  onChange: (value: string) => void;
  /** Shown while there is no text. */
  whenEmpty: string;
  readOnly: boolean;
  problem?: CodeProblem;
}

export function CodeEditor({
  label,
  language,
  value,
  onChange,
  whenEmpty,
  readOnly,
  problem,
}: CodeEditorProps): ReactNode {
  const problemId = useId();
  const frame = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const firstValue = useEffectEvent(() => value);
  const onTyped = useEffectEvent(onChange);
  const isInvalid = problem !== undefined;
  const line = problem?.line;

  useEffect(() => {
    const view = new EditorView({
      parent: frame.current ?? undefined,
      doc: firstValue(),
      extensions: [
        LOOK,
        EDITING,
        fromProps.of([]),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          if (docChanged && !transactions.some((change) => change.annotation(Transaction.remote)))
            onTyped(state.doc.toString());
        }),
      ],
    });
    editor.current = view;
    return () => view.destroy();
  }, []);

  useEffect(() => {
    const view = editor.current;
    if (!view || view.state.doc.eq(view.state.toText(value))) return;
    // A step of its own in the history, so that Undo brings back what a ready-made text replaced.
    view.dispatch({
      changes: { from: 0, to: view.state.doc.length, insert: value },
      annotations: [Transaction.remote.of(true), isolateHistory.of("full")],
    });
  }, [value]);

  useEffect(() => {
    editor.current?.dispatch({
      effects: fromProps.reconfigure([
        language,
        placeholder(whenEmpty),
        markLine(line),
        EditorState.readOnly.of(readOnly),
        EditorView.contentAttributes.of({
          tabindex: "0",
          "aria-label": label,
          "aria-describedby": problemId,
          "aria-invalid": String(isInvalid),
        }),
      ]),
    });
  }, [language, whenEmpty, line, readOnly, label, problemId, isInvalid]);

  return (
    <div className="flex h-full flex-col">
      <div
        ref={frame}
        className={cn(
          "flex max-h-[32.25rem] min-h-32 flex-1 rounded-md border bg-canvas text-xs max-sm:text-[1rem]",
          isInvalid ? "border-danger" : "border-line-strong",
        )}
      />
      <p id={problemId} aria-live="polite" className="text-xs wrap-anywhere text-danger not-empty:mt-2">
        {problem?.message}
      </p>
    </div>
  );
}
