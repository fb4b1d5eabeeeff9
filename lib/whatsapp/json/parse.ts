import { PosternError } from "@/lib/base/errors";
import { JsonNumber, JsonObject, type Json } from "./value";

const MAX_DEPTH = 100;
const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const EMPTY_OBJECT = new JsonObject(new Map(), "{}");

const TAB = 0x09;
const LINE_FEED = 0x0a;
const RETURN = 0x0d;
const SPACE = 0x20;
const QUOTE = 0x22;
const COMMA = 0x2c;
const COLON = 0x3a;
const OPEN_LIST = 0x5b;
const BACKSLASH = 0x5c;
const CLOSE_LIST = 0x5d;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;

/**
 * Accepts what `JSON.parse` accepts, which on Node 20 has no way to keep a long number's digits.
 * Throws a SyntaxError for anything else, and a PosternError for nesting past the limit.
 */
export function parseJson(text: string): Json {
  return new Parser(text).document();
}

class Parser {
  private position = 0;
  private lastSpaceAt = -1;

  constructor(private readonly text: string) {}

  document(): Json {
    const value = this.value(0);
    this.peek();
    if (this.position < this.text.length) this.fail();
    return value;
  }

  private value(depth: number): Json {
    const code = this.peek();
    if (code === QUOTE) return this.string();
    if (code !== OPEN_OBJECT && code !== OPEN_LIST) return this.literal();
    if (depth === MAX_DEPTH) {
      throw new PosternError("invalid_json", `The body is nested more than ${MAX_DEPTH} levels deep.`);
    }
    return code === OPEN_OBJECT ? this.object(depth + 1) : this.list(depth + 1);
  }

  private object(depth: number): JsonObject {
    const start = this.position++;
    if (this.take(CLOSE_OBJECT)) return EMPTY_OBJECT;
    const members = new Map<string, Json>();
    do {
      if (this.peek() !== QUOTE) this.fail();
      const key = this.string();
      if (!this.take(COLON)) this.fail();
      members.set(key, this.value(depth));
    } while (this.take(COMMA));
    if (!this.take(CLOSE_OBJECT)) this.fail();
    const source = this.lastSpaceAt < start ? this.text.slice(start, this.position) : undefined;
    return new JsonObject(members, source);
  }

  private list(depth: number): Json[] {
    this.position++;
    if (this.take(CLOSE_LIST)) return [];
    const items = [this.value(depth)];
    while (this.take(COMMA)) items.push(this.value(depth));
    if (!this.take(CLOSE_LIST)) this.fail();
    return items;
  }

  private string(): string {
    const { text, position: start } = this;
    let escaped = false;
    for (let index = start + 1; index < text.length; index++) {
      const code = text.charCodeAt(index);
      if (code === QUOTE) {
        this.position = index + 1;
        return escaped ? (JSON.parse(text.slice(start, index + 1)) as string) : text.slice(start + 1, index);
      }
      if (code < SPACE) break;
      if (code === BACKSLASH) {
        escaped = true;
        index++;
      }
    }
    return this.fail();
  }

  private literal(): Json {
    const start = this.position;
    NUMBER.lastIndex = start;
    if (NUMBER.test(this.text)) {
      this.position = NUMBER.lastIndex;
      return new JsonNumber(this.text.slice(start, this.position));
    }
    if (this.takeWord("true")) return true;
    if (this.takeWord("false")) return false;
    return this.takeWord("null") ? null : this.fail();
  }

  /** Moves past white space, and gives the next character's code, or -1 at the end. */
  private peek(): number {
    while (this.position < this.text.length) {
      const code = this.text.charCodeAt(this.position);
      if (code !== SPACE && code !== LINE_FEED && code !== RETURN && code !== TAB) return code;
      this.lastSpaceAt = this.position++;
    }
    return -1;
  }

  private take(code: number): boolean {
    if (this.peek() !== code) return false;
    this.position++;
    return true;
  }

  private takeWord(word: string): boolean {
    if (!this.text.startsWith(word, this.position)) return false;
    this.position += word.length;
    return true;
  }

  private fail(): never {
    throw new SyntaxError(`The text stops being JSON at position ${this.position}.`);
  }
}
