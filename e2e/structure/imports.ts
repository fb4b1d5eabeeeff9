import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import ts from "typescript";

const ROOT = join(import.meta.dirname, "../..");
const OPTIONS: ts.CompilerOptions = {
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  baseUrl: ROOT,
  paths: { "@/*": ["./*"] },
};
const PRODUCT = ["app", "bin", "cli", "components", "lib", "receiver", "server", "workers", "*.ts"];
const NOT_PRODUCT = ["**/*.test.ts", "**/generated", "*.config.ts", "*.d.ts"];

/** One file importing another, both named from the project's root. An import of types counts too. */
export type Import = [from: string, to: string];

/** The text of every file that ships, by its path. */
export function productFiles(): Map<string, string> {
  const files = ts.sys.readDirectory(ROOT, [".ts", ".tsx", ".mjs"], NOT_PRODUCT, PRODUCT);
  return new Map(files.map((file) => [relative(ROOT, file), readFileSync(file, "utf8")]));
}

export function importsOf(files: Map<string, string>): Import[] {
  return [...files].flatMap(([file, text]) =>
    ts.preProcessFile(text).importedFiles.flatMap(({ fileName }): Import[] => {
      if (!/^(\.|@\/)/.test(fileName)) return [];
      const { resolvedModule } = ts.resolveModuleName(fileName, join(ROOT, file), OPTIONS, ts.sys);
      return resolvedModule ? [[file, relative(ROOT, resolvedModule.resolvedFileName)]] : [];
    }),
  );
}

function cyclesIn(edges: [from: string, to: string, cause: Import][]): Import[][] {
  const onPath = new Map<string, number>();
  const done = new Set<string>();
  const cycles: Import[][] = [];
  const visit = (node: string, path: Import[]): void => {
    if (done.has(node)) return;
    if (onPath.has(node)) return void cycles.push(path.slice(onPath.get(node)));
    onPath.set(node, path.length);
    for (const [from, to, cause] of edges) if (from === node) visit(to, [...path, cause]);
    done.add(node);
  };
  for (const [from] of edges) visit(from, []);
  return cycles;
}

/**
 * The two sides of an import, as seen from the deepest folder that holds both: each is one of that folder's
 * subfolders, or else the folder itself, which stands for the files that lie directly in it.
 */
function sidesOf([from, to]: Import): [string, string] {
  const [a, b] = [from.split("/").slice(0, -1), to.split("/").slice(0, -1)];
  let shared = 0;
  while (shared < a.length && a[shared] === b[shared]) shared += 1;
  const side = (folders: string[]): string =>
    `${folders.slice(0, shared + 1).join("/")}${folders.length === shared ? "/*" : ""}`;
  return [side(a), side(b)];
}

/** Cycles between files, and between folders at any depth. Each is given as the imports that close it. */
export function findCycles(imports: Import[]): string[] {
  const betweenFolders = new Map(imports.map((cause) => [sidesOf(cause).join(" "), cause]));
  const cycles = [
    ...cyclesIn(imports.map((cause) => [...cause, cause])),
    ...cyclesIn(
      [...betweenFolders.values()]
        .map((cause): [string, string, Import] => [...sidesOf(cause), cause])
        .filter(([from, to]) => from !== to),
    ),
  ];
  return [...new Set(cycles.map((cycle) => cycle.map((step) => step.join(" → ")).join(", ")))];
}
