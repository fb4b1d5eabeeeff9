import { readFileSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "@/lib/base/config/package";

/** The block of code in a page of the docs that holds `text`. */
export function snippetIn(page: string, text: string): string {
  const blocks = readFileSync(join(packageRoot, "docs", page), "utf8").matchAll(/^```\w+\n([^]*?)^```$/gm);
  const found = [...blocks].map(([, code]) => code!).filter((code) => code.includes(text));
  if (found.length !== 1) throw new Error(`${found.length} blocks of code in docs/${page} hold ${text}.`);
  return found[0]!;
}
