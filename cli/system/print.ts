export interface Output {
  json?: boolean;
}

/** A command's result on standard output: one line of JSON with `--json`, else words. */
export function print({ json }: Output, result: object, words: string): void {
  console.log(json ? JSON.stringify(result) : words);
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString("en-US")} ${count === 1 ? noun : plural}`;
}

const CONTROLS = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** Spells out the characters with which a sender could move the cursor, forge a line or reverse the text. */
export function printable(text: string): string {
  return text.replace(CONTROLS, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
