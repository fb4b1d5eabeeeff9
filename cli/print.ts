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
