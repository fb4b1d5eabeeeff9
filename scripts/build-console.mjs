import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root, run } from "./run.mjs";

const LINKS = join(root, ".next/node_modules");
const SERVER = join(root, ".next/server");

await run(["next", "build"]);

// Turbopack reaches external packages through links such as .next/node_modules/pg-587764f78a6c7a9c. npm packs
// no links, and installs the packages elsewhere, so the code is made to ask for them by their own names.
const aliases = readdirSync(LINKS).flatMap((name) =>
  name.startsWith("@") ? readdirSync(join(LINKS, name)).map((inner) => `${name}/${inner}`) : name,
);
for (const name of readdirSync(SERVER, { recursive: true }).filter((name) => name.endsWith(".js"))) {
  const file = join(SERVER, name);
  const code = readFileSync(file, "utf8");
  const portable = aliases.reduce((text, alias) => text.replaceAll(alias, alias.replace(/-\w+$/, "")), code);
  if (portable !== code) writeFileSync(file, portable);
}
rmSync(LINKS, { recursive: true });
