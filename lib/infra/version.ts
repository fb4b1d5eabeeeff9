import { createRequire } from "node:module";

export const { version } = createRequire(import.meta.url)("postern/package.json") as { version: string };
