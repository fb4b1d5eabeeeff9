import { textMessage } from "@/e2e/support/meta-bodies";
import { expect, test } from "./support/fixtures";
import { addMember } from "./support/members";
import { signIn } from "./support/sign-in";

test.use({ signedIn: false });

test("the palette opens any id, invites, switches workspace and signs out", async ({
  page,
  product,
  workspace,
}) => {
  await workspace.ingest(textMessage({ text: "Where is my parcel?" }));
  const first = async (path: string) => (await workspace.api("GET", path)).data[0];
  await expect.poll(() => first("/v1/messages")).toBeDefined();
  const [message, connection] = [await first("/v1/messages"), await first("/v1/connections")];
  await signIn(page.request, await addMember(product, workspace, "owner"));
  await page.request.post("/v1/workspaces", { data: { name: "Second shop" } });

  async function run(search: string, option: RegExp) {
    await expect(page.getByRole("dialog")).toHaveCount(0);
    await page.getByRole("complementary").getByRole("button", { name: "Search" }).click();
    await page.getByRole("combobox").fill(search);
    await expect(page.getByRole("option", { selected: true })).toHaveText(option);
    await page.keyboard.press("Enter");
  }
  async function expectDialog(text: string) {
    await expect(page.getByRole("dialog")).toContainText(text);
    await page.keyboard.press("Escape");
  }
  const thread = page.getByRole("list", { name: "Messages" });

  await page.goto("/replays");
  await run(`"${message.conversation_id.toLowerCase()}"`, /Open the conversation/);
  await expect(thread).toContainText("Where is my parcel?");
  await run(connection.id, /Open the connection/);
  await expectDialog(connection.phone_number_id);
  await run(message.contact_id, /latest conversation/);
  await expect(thread).toContainText("Where is my parcel?");
  await run("invite", /Invite someone/);
  await expectDialog("They get a link");
  await run(message.id, /Open the message/);
  await expectDialog(message.wamid);
  await run(`msg_${"0".repeat(26)}`, /Open the message/);
  await expect(page.getByText("This workspace has no message with that id.")).toBeVisible();
  await run("second", /Switch to Second shop/);
  await expect(page.getByRole("button", { name: "Workspace: Second shop" })).toBeVisible();
  await run("log out", /Sign out/);
  await expect(page.getByRole("heading", { name: "Sign in" })).toBeVisible();
});
