import { type APIRequestContext, test as base, expect } from "@playwright/test";
import { type Product, startProduct } from "@/e2e/support/product";
import { type Receiver, startReceiver } from "@/e2e/support/receiver";
import { signIn } from "./sign-in";
import { createWorkspace, type Workspace } from "./workspace";

export { expect };
export { expectAccessible } from "./accessibility";

const QUICK_RETRIES = {
  POSTERN_RETRY_SCHEDULE: "500ms,1s",
  POSTERN_RETRY_HORIZON: "3s",
  POSTERN_CIRCUIT_TICK: "500ms",
  POSTERN_ALERT_WINDOW: "2s",
};

interface PerTest {
  /** `test.use({ signedIn: false })` starts the page with no login. */
  signedIn: boolean;
  workspace: Workspace;
  receiver: Receiver;
  /** What the browser reported as errors. A test fails unless this is empty at its end. */
  pageErrors: string[];
}

interface PerRun {
  product: Product;
  owner: APIRequestContext;
}

export const test = base.extend<PerTest, PerRun>({
  product: [
    async ({}, use) => {
      const product = await startProduct({ env: QUICK_RETRIES });
      await use(product);
      await product.stop();
    },
    { scope: "worker", timeout: 120_000 },
  ],
  owner: [
    async ({ playwright, product }, use) => {
      const owner = await playwright.request.newContext({ baseURL: product.url });
      await signIn(owner, product.admin);
      await use(owner);
      await owner.dispose();
    },
    { scope: "worker" },
  ],

  signedIn: [true, { option: true }],
  baseURL: ({ product }, use) => use(product.url),
  permissions: ["clipboard-read", "clipboard-write"],
  workspace: async ({ product, owner }, use) => use(await createWorkspace(product, owner)),
  storageState: async ({ signedIn, product, owner, workspace }, use) => {
    const { cookies } = await owner.storageState();
    const localStorage = [{ name: "postern.workspace", value: workspace.id }];
    await use(signedIn ? { cookies, origins: [{ origin: product.url, localStorage }] } : undefined);
  },
  receiver: async ({}, use) => {
    const receiver = await startReceiver();
    await use(receiver);
    await receiver.stop();
  },
  pageErrors: [
    async ({ context }, use) => {
      const errors: string[] = [];
      context.on("weberror", (error) => errors.push(String(error.error().stack)));
      context.on("console", (message) => {
        // Chromium logs every refused request, and tests provoke many. It logs breaches of the CSP too.
        const isRefusal = message.text().startsWith("Failed to load resource");
        if (message.type() !== "error" || (isRefusal && !message.location().url.includes("/_next/"))) return;
        errors.push(`${message.text()} (${message.location().url})`);
      });
      await use(errors);
      expect(errors, "Errors in the browser").toEqual([]);
    },
    { auto: true },
  ],
});
