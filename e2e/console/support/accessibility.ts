import AxeBuilder from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";
import { setTheme } from "./pages";

const RULES = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"];

async function violationsIn(page: Page, theme: "light" | "dark", narrow: (axe: AxeBuilder) => AxeBuilder) {
  await setTheme(page, theme);
  // The console has no frames, and the legacy mode saves opening a second page for each run.
  const { violations } = await narrow(new AxeBuilder({ page }).setLegacyMode()).analyze();
  return violations.flatMap(({ id, nodes }) =>
    nodes.map(({ html, failureSummary }) => `${theme}, ${id}: ${html}\n${failureSummary}`),
  );
}

/** Runs axe on the page as it stands, in both themes. They differ only in colour. */
export async function expectAccessible(page: Page) {
  await expect(page.getByRole("status", { name: "Loading" })).toHaveCount(0);
  const violations = [
    ...(await violationsIn(page, "dark", (axe) => axe.withRules(["color-contrast", "link-in-text-block"]))),
    ...(await violationsIn(page, "light", (axe) => axe.withTags(RULES))),
  ];
  expect.soft(violations, `Accessibility of ${page.url()}`).toEqual([]);
}
