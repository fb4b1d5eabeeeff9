import { defineConfig, globalIgnores } from "eslint/config";
import nextVitals from "eslint-config-next/core-web-vitals";
import tseslint from "typescript-eslint";

const TESTS = ["**/*.test.{ts,tsx}", "e2e/**"];
const KEEP_WORKSPACE = "Use Link or useNavigate from components/ui/link, or switchWorkspace.";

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
  {
    // Whatever leads to a page must name its workspace, and these files see to that.
    files: ["app/**", "components/**"],
    ignores: [...TESTS, "components/ui/link.tsx", "components/api/{workspace,login}.ts"],
    rules: {
      "no-restricted-imports": [
        "error",
        { name: "next/link", message: KEEP_WORKSPACE },
        { name: "next/navigation", importNames: ["useRouter"], message: KEEP_WORKSPACE },
        { name: "next-auth/react", message: "Use components/api/login, which says when a request fails." },
      ],
      "no-restricted-syntax": [
        "error",
        ...[
          "JSXOpeningElement[name.name='a'] > [name.name='href'] :matches(Literal[value=/^[/?]/], TemplateLiteral[quasis.0.value.raw=/^[/?]/], [callee.name='withQuery'])",
          "MemberExpression[property.name=/^(assign|replace)$/]:matches([object.name='location'], [object.property.name='location'])",
          "AssignmentExpression:matches([left.object.name='location'], [left.object.property.name='location'])",
          "CallExpression[callee.object.name='window'][callee.property.name='open']",
        ].map((selector) => ({ selector, message: KEEP_WORKSPACE })),
      ],
    },
  },
]);
