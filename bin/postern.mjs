#!/usr/bin/env node
import { existsSync } from "node:fs";

// A checkout builds itself first. An installed package has no scripts/ and is built already.
if (existsSync(new URL("../scripts/prepare.mjs", import.meta.url))) {
  const { prepare } = await import("../scripts/prepare.mjs");
  const [command, ...options] = process.argv.slice(2);
  const wantsHelp = options.includes("--help") || options.includes("-h");
  await prepare({ through: ["start", "demo"].includes(command) && !wantsHelp ? "console" : "programs" });
}
await import("../dist/cli.js");
