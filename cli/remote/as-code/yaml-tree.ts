import {
  isAlias,
  isMap,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  type ParsedNode,
  type YAMLMap,
} from "yaml";

// The library's own conversion to values forgets lines, and how a number was typed. This one keeps both.

export interface Mistake {
  line: number;
  message: string;
}

/** A value with its anchors and `<<` resolved. What an alias stands for keeps the lines of its anchor. */
export interface Written {
  /** That of its key, if it has one. */
  line: number;
  value: string | number | boolean | null | Written[] | Map<string, Written>;
  /** A scalar's characters: `007` for the number 7. */
  source?: string;
  /** Whether it is a `|` block, whose lines are the file's next ones. */
  isBlock?: boolean;
  /** How many values it stands for. */
  size: number;
}

export type Path = readonly PropertyKey[];

/** Aliases of aliases can stand for billions. 1,000 clients with a dozen automations each have under half of this. */
const MAX_VALUES = 1_000_000;

const PLAINER_WORDS: Record<string, string> = {
  BAD_ALIAS: "Give this * or & the name of an anchor. If it is text, put it in quotes.",
  DUPLICATE_KEY: "This key is given twice.",
  MULTIPLE_DOCS: "A second document begins here. Put everything into one.",
  TAB_AS_INDENT: "Indent with spaces, not tabs.",
};

/** What the line of a slip may show of its cause. */
const HINTS: [sign: RegExp, hint: string][] = [
  [/[[{][^"']*\$\{/, ' Between brackets, put "${NAME}" in quotes.'],
  [/\u00a0/, " This line has a no-break space: type a plain one."],
  [/^```/, " Take out the lines with ```."],
];

const sizeOf = (parts: Iterable<Written>): number => [...parts].reduce((sum, { size }) => sum + size, 1);

class Reader {
  readonly mistakes: Mistake[] = [];
  private readonly anchors = new Map<string, Written>();

  constructor(private readonly lineAt: (offset: number) => number) {}

  read(node: ParsedNode | null, line: number): Written {
    if (isAlias(node)) {
      const missing = `There is no &${node.source} above. If this is text, put it in quotes.`;
      return this.anchors.get(node.source) ?? this.refuse(this.lineAt(node.range[0]), missing);
    }
    const written = this.contentOf(node, line);
    if (written.size > MAX_VALUES) return this.refuse(line, "This stands for over a million values.");
    if (node?.anchor) this.anchors.set(node.anchor, written);
    return written;
  }

  private contentOf(node: ParsedNode | null, line: number): Written {
    if (isMap(node)) {
      const value = this.entriesOf(node);
      return { line, value, size: sizeOf(value.values()) };
    }
    if (isSeq(node)) {
      const value = node.items.map((item) => this.read(item, this.lineAt(item.range[0])));
      return { line, value, size: sizeOf(value) };
    }
    if (!isScalar(node)) return { line, value: null, size: 1 };
    const value = node.value as Written["value"];
    return { line, value, source: node.source, isBlock: node.type === "BLOCK_LITERAL", size: 1 };
  }

  private entriesOf(map: YAMLMap.Parsed): Map<string, Written> {
    const entries = new Map<string, Written>();
    for (const { key, value } of map.items) {
      const line = this.lineAt(key.range[0]);
      const written = this.read(value, line);
      if (!isScalar(key))
        this.refuse(line, "Use plain text as a key. Text that begins with { or [ needs quotes.");
      else if (key.source === "<<" && key.type === "PLAIN") this.merge(entries, written, line);
      else entries.set(key.source, written);
    }
    return entries;
  }

  /** A map's own keys win, and then those of the first map merged in. */
  private merge(entries: Map<string, Written>, merged: Written, line: number): void {
    for (const { value } of Array.isArray(merged.value) ? merged.value : [merged]) {
      if (!(value instanceof Map)) this.refuse(line, "<< takes a map, or a list of maps.");
      else for (const [name, written] of value) if (!entries.has(name)) entries.set(name, written);
    }
  }

  private refuse(line: number, message: string): Written {
    this.mistakes.push({ line, message });
    return { line, value: new Map(), size: 1 };
  }
}

/** No message quotes the file, which may hold a secret. */
export function parseYaml(text: string): { root?: Written; mistakes: Mistake[] } {
  const lineCounter = new LineCounter();
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;
  const options = { lineCounter, prettyErrors: false, schema: "core", resolveKnownTags: false };
  const { contents, errors, warnings } = parseDocument(text, options);
  // After one slip of syntax, the rest are mostly its echoes.
  const slip = errors[0] ?? warnings[0];
  if (slip) {
    const line = lineAt(slip.pos[0]);
    const hint = HINTS.find(([sign]) => sign.test(text.split("\n")[line - 1] ?? ""))?.[1] ?? "";
    const message = PLAINER_WORDS[slip.code] ?? `This is not YAML. ${slip.message.split(": ")[0]}.${hint}`;
    return { mistakes: [{ line, message }] };
  }
  const reader = new Reader(lineAt);
  const root = reader.read(contents, contents ? lineAt(contents.range[0]) : 1);
  return { root: reader.mistakes.length === 0 ? root : undefined, mistakes: reader.mistakes };
}

/** The value at a path, or the nearest above it. A key may hold dots, as a filter's do, and still be found in parts. */
export function locate(written: Written, path: Path): Written {
  const { value } = written;
  for (let length = path.length; length > 0; length--) {
    const key = path.slice(0, length).join(".");
    const inner =
      value instanceof Map ? value.get(key) : Array.isArray(value) ? value[Number(key)] : undefined;
    if (inner) return locate(inner, path.slice(length));
  }
  return written;
}
