import { defineConfig, globalIgnores } from "eslint/config";
import nextVitals from "eslint-config-next/core-web-vitals";
import tseslint from "typescript-eslint";

/** The folders of `lib/`, lowest first. A folder may import from its own layer and those before it. */
const LAYERS = [
  ["core"],
  ["whatsapp", "signing"],
  ["infra"],
  ["auth", "audit", "idempotency"],
  ["sources", "endpoints", "events", "messages", "snapshots"],
  ["deliveries"],
  [
    "ingest",
    "replays",
    "retention",
    "alerts",
    "backup",
    "exports",
    "connections",
    "inbox",
    "stats",
    "stream",
  ],
  ["api"],
];
const OUTSIDE_LIB = ["app", "components", "workers", "server", "cli", "receiver", "e2e"];
const TESTS = ["**/*.test.{ts,tsx}", "e2e/**"];

const restrictImports = (files, patterns) => ({
  files,
  ignores: TESTS,
  rules: { "@typescript-eslint/no-restricted-imports": ["error", { patterns }] },
});

const layerRules = LAYERS.map((layer, index) =>
  restrictImports(
    layer.map((folder) => `lib/${folder}/**`),
    [
      {
        group: [
          ...LAYERS.slice(index + 1)
            .flat()
            .flatMap((folder) => [`@/lib/${folder}/*`, `../**/${folder}/*`]),
          ...OUTSIDE_LIB.map((folder) => `@/${folder}/*`),
        ],
        message: "Imports point one way: see docs/architecture.md.",
      },
    ],
  ),
);

export default defineConfig([
  globalIgnores([".next", ".cache", ".postern", "dist", "**/generated", "next-env.d.ts"]),
  nextVitals,
  tseslint.configs.strict,
  {
    rules: {
      eqeqeq: "error",
      "@typescript-eslint/consistent-type-imports": "error",
      "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true, argsIgnorePattern: "^_" }],
    },
  },
  {
    files: ["**/*.{ts,tsx}"],
    ignores: TESTS,
    rules: { "@typescript-eslint/explicit-module-boundary-types": "error" },
  },
  {
    files: TESTS,
    rules: {
      "@typescript-eslint/no-explicit-any": "off",
      "@typescript-eslint/no-non-null-assertion": "off",
      // Playwright's fixtures call a function named `use`.
      "react-hooks/rules-of-hooks": "off",
    },
  },
  ...layerRules,
  restrictImports(
    ["app/**", "components/**", "workers/**"],
    [{ group: ["@prisma/*", "pg", "@/lib/infra/db/*"], message: "Only lib/ talks to the database." }],
  ),
]);
