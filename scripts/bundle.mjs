import { rmSync } from "node:fs";
import { build } from "esbuild";
import { bundleOptions } from "./bundle-options.mjs";
import { root } from "./run.mjs";

rmSync(`${root}/dist`, { recursive: true, force: true });
// esbuild has printed the errors by the time it rejects.
await Promise.all(bundleOptions("dist").map((options) => build(options))).catch(() => process.exit(1));
