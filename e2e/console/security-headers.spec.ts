import { expect, test } from "./support/fixtures";

test("pages carry security headers, with a fresh nonce for scripts", async ({ request }) => {
  const nonces = new Set();
  for (const path of ["/sign-in", "/events", "/no-such-page"]) {
    const headers = (await request.get(path)).headers();
    const policy = headers["content-security-policy"]!;

    expect(headers).toMatchObject({
      "x-content-type-options": "nosniff",
      "x-frame-options": "DENY",
      "referrer-policy": "same-origin",
    });
    expect(headers).not.toHaveProperty("x-powered-by");
    expect(policy).toMatch(/^default-src 'self';.*frame-ancestors 'none'/);
    nonces.add(/script-src 'self' 'nonce-([^']+)' 'strict-dynamic';/.exec(policy)![1]);
  }
  expect(nonces.size).toBe(3);
});

test("the policy stops a handler in markup from running", async ({ page, pageErrors }) => {
  await page.goto("/catalogue");
  await page.getByRole("main").evaluate((main) => {
    main.insertAdjacentHTML("afterbegin", `<button onclick="document.title = 'ran'">Planted</button>`);
  });
  await page.getByRole("button", { name: "Planted" }).click();

  await expect.poll(() => pageErrors).toEqual([expect.stringContaining("Content Security Policy")]);
  await expect(page).toHaveTitle("Event catalogue · Postern");
  pageErrors.length = 0;
});
