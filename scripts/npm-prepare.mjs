import { prepare } from "./prepare.mjs";

// npm's only hook for `npm pack` and an install from git alike. It also runs during the `npm ci` that a first
// `npm start` begins with, and during `npx postern`, both of which go on to build just what they need.
if (!["ci", "exec"].includes(process.env.npm_command)) await prepare({ through: "types" });
