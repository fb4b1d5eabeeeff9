import { expect, test, type Page } from "@playwright/test";
import { postern } from "@/e2e/support/command";
import { freePort } from "@/e2e/support/free-port";
import { startOidcProvider } from "@/e2e/support/oidc-provider";
import { startProduct, type Product } from "@/e2e/support/product";
import { startSmtpServer, type SmtpServer } from "@/e2e/support/smtp";
import { expectAccessible } from "./support/accessibility";

// One installation's story from its first start, so these share a product of their own and run in order.
let product: Product;
let smtp: SmtpServer;
let provider: Awaited<ReturnType<typeof startOidcProvider>>;
const EMAIL = "first@example.com";
let password = "the first password";

const PORT = String(await freePort());
test.use({ baseURL: `http://127.0.0.1:${PORT}` });
test.describe.configure({ mode: "serial" });

test.beforeAll(async () => {
  [smtp, provider] = [await startSmtpServer(), await startOidcProvider()];
  product = await startProduct({
    owner: false,
    role: "web",
    env: { PORT, SMTP_URL: smtp.url, ...provider.env },
  });
});

test.afterAll(async () => {
  await product.stop();
  await smtp.stop();
  provider.stop();
});

const expectSignedIn = (page: Page, name: string) =>
  expect(page.getByRole("button", { name: `Account: ${name}` })).toBeVisible();
const refusal = (page: Page) => page.getByRole("main").getByRole("alert");

async function signIn(page: Page, email: string, typed: string) {
  await page.getByLabel("Email").fill(email);
  await page.getByLabel("Password").fill(typed);
  await page.keyboard.press("Enter");
}

test("the printed link creates the owner, once", async ({ page }) => {
  await page.goto("/settings/workspace");
  await expect(page.getByText("Postern has no owner yet")).toBeVisible();

  await page.goto(product.setupUrl!);
  await page.getByLabel("Email").fill("First@Example.com");
  await page.getByLabel("Password").fill("short");
  await page.getByLabel("Workspace name").fill("Corner shop");
  await page.keyboard.press("Enter");
  await expect(refusal(page)).toHaveText("Use at least 8 characters.");
  await expectAccessible(page);
  await page.getByLabel("Password").fill(password);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("button", { name: "Workspace: Corner shop" })).toBeVisible();

  await page.goto(product.setupUrl!);
  await expect(page.getByRole("heading", { name: "Postern has an owner already" })).toBeVisible();
});

test("signing in leads back to the page asked for, and signing out ends the login itself", async ({
  page,
  context,
}) => {
  await page.goto("/settings/audit?range=24h");
  await signIn(page, EMAIL, "a wrong password");
  await expect(refusal(page)).toContainText("do not match");
  await expectAccessible(page);
  await signIn(page, EMAIL, password);
  await expect(page).toHaveURL(/\/settings\/audit\?range=24h&workspace=/);

  const cookies = await context.cookies();
  expect(cookies.find(({ name }) => name.endsWith("session-token"))).toMatchObject({
    httpOnly: true,
    sameSite: "Lax",
  });
  await page.getByRole("button", { name: `Account: ${EMAIL}` }).click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await expect(page.getByRole("heading", { name: "Sign in" })).toBeVisible();
  await context.addCookies(cookies);
  expect((await page.request.get("/v1/me")).status()).toBe(401);

  await page.goto(`/sign-in?callbackUrl=${encodeURIComponent(provider.env.POSTERN_OIDC_ISSUER)}`);
  await signIn(page, EMAIL, password);
  await expect(page).toHaveURL(new RegExp(`:${PORT}/\\?workspace=`));
});

test("a forgotten password is reset by email", async ({ page }) => {
  await page.goto("/sign-in");
  await page.getByRole("link", { name: "Forgot your password?" }).click();
  await expect(page.getByRole("heading", { name: "Reset your password" })).toBeVisible();
  await page.getByLabel("Email").fill(EMAIL);
  await page.keyboard.press("Enter");
  await expect(page.getByText("a link is on its way")).toBeVisible();
  await expectAccessible(page);

  const mail = () => smtp.mailsTo(EMAIL).find(({ subject }) => subject.startsWith("Reset"));
  await expect.poll(mail).toBeDefined();
  await page.goto(mail()!.links[0]!);
  await page.getByLabel("New password").fill((password = "the second password"));
  await expectAccessible(page);
  await page.getByRole("button", { name: "Save and sign in" }).click();
  await expectSignedIn(page, EMAIL);

  await page.goto(mail()!.links[0]!);
  await expect(page.getByText("This link was used or has expired.")).toBeVisible();
  await expect(page.getByLabel("New password")).toHaveCount(0);
});

test("an address that the mail server refuses is named, for an invitation and for an alert", async ({
  page,
}) => {
  smtp.refusals.set("gone@example.com", "550 5.1.1");
  await page.goto("/sign-in?callbackUrl=/settings/members%3Fadd=1");
  await signIn(page, EMAIL, password);
  await page.getByRole("dialog").getByLabel("Email").fill("Jo <gone@example.com>");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toContainText("The email has not reached gone@example.com");
  await page.getByRole("button", { name: "Done" }).click();
  await expect(page.getByRole("row", { name: "gone@example.com" })).toContainText("Failed");

  await page.getByRole("link", { name: "Alerts" }).click();
  await page.getByLabel("Alert addresses").fill(`${EMAIL}; gone@example.com`);
  await page.getByRole("button", { name: "Save addresses" }).click();
  await page.getByRole("button", { name: "Send a test email" }).click();
  await expect(page.getByRole("main")).toContainText("refused 1 addressgone@example.com: 550 5.1.1");
  await expect(page.getByText("not getting through")).toHaveCount(0);
});

test("postern reset-password prints a link, or takes a password", async ({ page }) => {
  async function run(args: string[], input = "") {
    const command = postern(["reset-password", ...args], { env: product.env });
    command.stdin.end(input);
    return { exitCode: await command.exited, output: command.output() };
  }
  const [unknown, linked] = await Promise.all([run(["nobody@example.com"]), run([" First@example.com"])]);
  expect(unknown).toEqual({ exitCode: 1, output: expect.stringContaining("No account has the address") });
  const token = /\/reset-password\?token=(\S+)/.exec(linked.output)?.[1];
  expect((await product.api("POST", "/v1/password-resets/complete", { token, password })).status).toBe(200);

  password = "the third password";
  expect((await run([EMAIL, "--password-stdin"], `${password}\r\n`)).exitCode).toBe(0);
  await page.goto("/sign-in");
  await signIn(page, EMAIL, password);
  await expectSignedIn(page, EMAIL);
});

test("single sign-on lets in members and the invited, and nobody else", async ({ page, context }) => {
  async function signOnAs(claims: object) {
    provider.claims = { email_verified: true, ...claims };
    await context.clearCookies();
    await page.goto("/sign-in");
    await page.getByRole("button", { name: "Use single sign-on" }).click();
  }
  await signOnAs({ email: "new@example.com" });
  await expect(refusal(page)).toContainText("Ask an owner for an invitation");
  await signOnAs({ email: EMAIL, email_verified: false });
  await expect(refusal(page)).toContainText("did not confirm your email address");

  await signOnAs({ email: EMAIL.toUpperCase() });
  await expectSignedIn(page, EMAIL);
  await page.request.post("/v1/invitations", { data: { email: "new@example.com", role: "operator" } });
  await signOnAs({ email: "new@example.com", name: "New operator" });
  await expectSignedIn(page, "New operator");
  expect(await (await page.request.get("/v1/me")).json()).toMatchObject({
    role: "operator",
    user: { has_password: false },
  });
});

test("guessing is stopped, whatever address the guesser claims, and a reset lets the person in", async ({
  page,
  request,
}) => {
  const { csrfToken } = await (await request.get("/api/auth/csrf")).json();
  await Promise.all(
    Array.from({ length: 10 }, (_, index) =>
      request.post("/api/auth/callback/credentials", {
        form: { email: EMAIL, password: "a guess", csrfToken },
        headers: { "x-forwarded-for": `192.0.2.${index}`, "x-postern-peer": `192.0.2.${index}` },
        maxRedirects: 0,
      }),
    ),
  );
  await page.goto("/sign-in");
  await signIn(page, EMAIL, password);
  await expect(refusal(page)).toContainText("too many wrong passwords");

  const resets = () => smtp.mailsTo(EMAIL).filter(({ subject }) => subject.startsWith("Reset"));
  await product.api("POST", "/v1/password-resets", { email: EMAIL });
  await expect.poll(resets).toHaveLength(2);
  await page.goto(resets()[1]!.links[0]!);
  await page.getByLabel("New password").fill("the fourth password");
  await page.keyboard.press("Enter");
  await expectSignedIn(page, EMAIL);
});
