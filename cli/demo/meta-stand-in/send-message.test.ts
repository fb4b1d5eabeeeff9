import { expect, onTestFinished, test } from "vitest";
import { TEMPLATES } from "@/cli/demo/templates";
import { changeBody, numberValue, textMessage } from "@/e2e/support/meta-bodies";
import { sendMessage } from "./send-message";
import { startMetaStandIn } from "./stand-in";

const TO = "12025550142";
const HELLO = { text: { body: "Hello" } };
const link = "https://shop.example.com/file";

async function open() {
  const meta = await startMetaStandIn();
  onTestFinished(meta.stop);
  const [app, number] = [meta.addApp(), meta.addNumber(meta.addAccount({ templates: TEMPLATES }))];
  /** The code of Meta's refusal, or else the message's fate. */
  function send(body: object, from = number) {
    try {
      sendMessage(meta, app, from, { messaging_product: "whatsapp", to: TO, ...body });
      return meta.sent.at(-1).fate;
    } catch (error) {
      return error.code ?? error;
    }
  }
  return { meta, app, number, send };
}

const value = (type: string, content: unknown) => ({ type, [type]: content });
const texts = (...values: string[]) => values.map((text) => value("text", text));
const named = (values: object) =>
  Object.entries(values).map(([parameter_name, text]) => ({ ...value("text", text), parameter_name }));
const header = (...parameters: object[]) => ({ type: "header", parameters });
const body = (...values: string[]) => ({ type: "body", parameters: texts(...values) });
const button = (sub_type: string, index: number | string, ...parameters: object[]) => ({
  type: "button",
  sub_type,
  index,
  parameters,
});
const card = (card_index: number) => ({
  card_index,
  components: [header(value("image", { link })), body("$20"), button("url", 1, ...texts("lamp"))],
});
const template = (name: string, components: object[] = [], code = "en_US") =>
  value("template", { name, language: { code }, components });

const FILLED_IN = {
  order_update: [body("Ada", "4417")],
  opening_hours: [],
  booking_reminder: [
    header(...named({ day: "Friday" })),
    { type: "BODY", parameters: named({ time: "10:30", first_name: "Ada" }) },
  ],
  parcel_photo: [header(value("image", { id: "1234" })), body("4417")],
  assembly_video: [header(value("video", { link }))],
  invoice: [header(value("document", { link, filename: "4417.pdf" })), body("4417")],
  pickup_point: [
    header(value("location", { latitude: "38.5", longitude: -77.25, name: "Shop", address: "1 Main St" })),
    body("4417"),
  ],
  track_order: [button("url", "2", ...texts("4417"))],
  sign_in_code: [body("123456"), button("url", 0, ...texts("123456"))],
  weekend_offer: [
    { type: "limited_time_offer", parameters: [value("limited_time_offer", { expiration_time_ms: 1.9e12 })] },
    body("Ada"),
    button("copy_code", 0, value("coupon_code", "LAMP20")),
    button("url", 1, ...texts("lamps")),
  ],
  new_arrivals: [body("Ada"), { type: "carousel", cards: [card(0), card(1)] }],
};

test("each approved template is sent when filled in, and refused with any one component left out", async () => {
  const { send } = await open();
  for (const { name } of TEMPLATES.filter(({ status }) => status === "APPROVED")) {
    const components = FILLED_IN[name];
    expect(send(template(name, components)), name).toBe("deliverable");
    for (const index of components.keys())
      expect(send(template(name, components.toSpliced(index, 1))), `${name} ${index}`).toBeTypeOf("number");
  }
});

const reply = value("reply", { id: "yes", title: "Yes" });
const buttons = (count: number) =>
  value("interactive", {
    type: "button",
    body: { text: "Well?" },
    action: { buttons: Array(count).fill(reply) },
  });
const carousel = (...cards: object[]) => template("new_arrivals", [body("Ada"), { type: "carousel", cards }]);

test.each([
  ["an unknown template", template("nothing"), 132001],
  ["another language", template("opening_hours", [], "en"), 132001],
  ["a pending template", template("winter_sale"), 132001],
  ["a paused template", template("summer_sale"), 132015],
  ["a language as a string", value("template", { name: "opening_hours", language: "en_US" }), 100],
  ["too few values", template("order_update", [body("Ada")]), 132000],
  ["too many values", template("opening_hours", [body("Ada")]), 132000],
  ["a body given twice", template("order_update", [body("Ada"), body("4417")]), 100],
  ["an empty value", template("order_update", [body("Ada", "")]), 131008],
  ["a value with a tab", template("order_update", [body("Ada", "44\t17")]), 132018],
  ["a value that is too long", template("order_update", [body("Ada", "4".repeat(1000))]), 132005],
  [
    "named values without names",
    template("booking_reminder", [header(...texts("Friday")), body("Ada", "9")]),
    100,
  ],
  ["a header of another format", template("assembly_video", [header(value("image", { link }))]), 132012],
  [
    "a location with no name",
    template("pickup_point", [header(value("location", { latitude: 1, longitude: 1 }))]),
    100,
  ],
  ["a button at the wrong index", template("track_order", [button("url", 0, ...texts("4417"))]), 132018],
  ["a button with no value", template("track_order", [button("url", 2)]), 131008],
  ["a card too few", carousel(card(0)), 132012],
  ["a card twice", carousel(card(0), card(0)), 132012],
  ["a card with no image", carousel(card(0), { card_index: 1, components: [] }), 132012],
  [
    "a code for a user id",
    { ...template("sign_in_code", FILLED_IN.sign_in_code), to: undefined, recipient: "US.1" },
    131062,
  ],
  ["no content", {}, 100],
  ["content under another type", { type: "image", ...HELLO }, 100],
  ["a text that is too long", { text: { body: "x".repeat(4097) } }, 100],
  ["a file with both id and link", value("image", { id: "1", link }), 100],
  ["a caption on audio", value("audio", { link, caption: "Listen" }), 100],
  ["four reply buttons", buttons(4), 100],
  ["no addressee", { ...HELLO, to: undefined }, 100],
  ["a phone number in recipient", { ...HELLO, to: undefined, recipient: TO }, 100],
  ["a name in to", { ...HELLO, to: "Ada" }, 131009],
  ["the sender in to", { ...HELLO, to: "+1 202-555-0100" }, 131021],
  ["a user id in to", { ...template("opening_hours"), to: "US.13490" }, "lost"],
  ["three reply buttons, unasked", buttons(3), "window_shut"],
])("it answers %s as Meta would", async (_, message, outcome) => {
  expect((await open()).send(message)).toBe(outcome);
});

test("a person's message or call opens their window with that number alone, for 24 hours", async () => {
  const { meta, app, number, send } = await open();
  const hoursAgo = (hours: number) => Math.floor(Date.now() / 1000) - hours * 3600;
  const write = (hours: number) =>
    meta.deliver(app, textMessage({ phoneNumberId: number.id, timestamp: hoursAgo(hours) }));
  await write(25);
  expect([send(HELLO), send(template("opening_hours")), send(HELLO)]).toEqual([
    "window_shut",
    "deliverable",
    "window_shut",
  ]);
  await write(23);
  await write(30);
  expect([send(HELLO), send(HELLO, meta.addNumber(number.account))]).toEqual(["deliverable", "window_shut"]);

  const toCaller = { ...HELLO, to: undefined, recipient: "US.7" };
  expect(send(toCaller)).toBe("window_shut");
  const calls = [{ from_user_id: "US.7", direction: "USER_INITIATED", timestamp: String(hoursAgo(1)) }];
  await meta.deliver(app, changeBody("calls", numberValue({ calls }, number.id)));
  expect(send(toCaller)).toBe("deliverable");
});
