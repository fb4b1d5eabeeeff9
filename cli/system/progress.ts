import { SECOND } from "@/lib/base/clock";

const BAR_WIDTH = 24;

export function bar(share: number): string {
  return `[${"#".repeat(Math.floor(BAR_WIDTH * share)).padEnd(BAR_WIDTH, "-")}]`;
}

/** Redraws one line on a terminal. Anywhere else, it adds a line for each change. */
export function statusLine(stream: NodeJS.WriteStream): { show(line: string): void; end(): void } {
  let shown = "";
  return {
    show(line) {
      if (line === shown) return;
      shown = line;
      stream.write(stream.isTTY ? `\r${line.slice(0, (stream.columns || 80) - 1)}\x1b[K` : `${line}\n`);
    },
    end() {
      if (stream.isTTY && shown) stream.write("\n");
      shown = "";
    },
  };
}

/** Runs work that goes in named steps, with a bar for each. A log gets a step's start, its end and a line every 5 s. */
export async function withProgress<Result>(
  work: (onProgress: (step: string, share: number) => void) => Promise<Result>,
  stream: NodeJS.WriteStream = process.stderr,
): Promise<Result> {
  const line = statusLine(stream);
  const pauseMs = stream.isTTY ? 100 : 5 * SECOND;
  let last = { step: "", at: 0 };
  return work((step, share) => {
    const at = performance.now();
    if (step !== last.step) line.end();
    else if (share < 1 && at - last.at < pauseMs) return;
    last = { step, at };
    line.show(`${bar(share)} ${String(Math.floor(100 * share)).padStart(3)}% ${step}`);
  }).finally(line.end);
}
