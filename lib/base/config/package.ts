import { createRequire } from "node:module";
import { dirname } from "node:path";

/** The folder with Postern's package.json, the same from the sources and from the bundles in dist/. */
export const packageRoot = dirname(
  createRequire(import.meta.url).resolve(/* turbopackIgnore: true */ "postern/package.json"),
);

export const { version } = createRequire(import.meta.url)("postern/package.json") as { version: string };
