import { defineConfig, globalIgnores } from "eslint/config";
import nextVitals from "eslint-config-next/core-web-vitals";
import tseslint from "typescript-eslint";

const TESTS = ["**/*.test.{ts,tsx}", "e2e/**"];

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
  {
    files: ["app/**", "components/**", "workers/**"],
    ignores: TESTS,
    rules: {
      "@typescript-eslint/no-restricted-imports": [
        "error",
        {
          patterns: [
            { group: ["@prisma/*", "pg", "@/lib/base/db/*"], message: "Only lib/ talks to the database." },
          ],
        },
      ],
    },
  },
]);
