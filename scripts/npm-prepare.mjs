import { basename } from "node:path";
import { prepare } from "./prepare.mjs";
import { root } from "./run.mjs";

// npm would report success, and leave a link to the temporary clone that it then deletes.
if (process.env.npm_config_global === "true" && basename(root).startsWith("git-clone")) {
  console.error(
    'npm cannot install a git URL globally when it must be built. Run: npm install --global "./$(npm pack --silent <git URL>)"',
  );
  process.exit(1);
}

// npm's only hook for `npm pack` and an install from git alike. It also runs during the `npm ci` that a first
// `npm start` begins with, and during `npx postern`, both of which go on to build just what they need.
if (!["ci", "exec"].includes(process.env.npm_command)) await prepare({ through: "types" });
