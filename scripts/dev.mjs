import { bundleOptions } from "./bundle-options.mjs";
import { prepare } from "./prepare.mjs";

await prepare({ through: "client" });
const esbuild = await import("esbuild");

// Next.js reloads pages and routes itself. The supervisor restarts the server or the worker when its bundle changes.
const [cli, processes] = bundleOptions(".cache/dev");
const watcher = await esbuild.context(processes);
await Promise.all([esbuild.build(cli), watcher.rebuild()]).catch(() => process.exit(1));
await watcher.watch();

process.argv.splice(2, 0, "start", "--dev");
await import("../.cache/dev/cli.js");
