import { expect, it } from "vitest";
import { checkTemplate } from "@/cli/demo/meta-stand-in/check-template";
import { readMessageBody } from "@/cli/demo/meta-stand-in/message-body";
import { TEMPLATES } from "@/cli/demo/templates";
import { templateWords } from "@/lib/log/messages/template-words";
import { canBeFilledIn, fieldsOf, filledIn, problemWith } from "./template-fields";

const templateOf = (...components: Record<string, unknown>[]) => ({
  name: "t",
  language: "en",
  category: null,
  components,
});

it("sends numbered values by position, with a header's file and a button's URL", () => {
  const template = templateOf(
    { type: "HEADER", format: "IMAGE" },
    { type: "BODY", text: "{{2}} for {{1}}, yes {{2}}" },
    {
      type: "BUTTONS",
      buttons: [{ type: "QUICK_REPLY" }, { type: "URL", text: "Track", url: "https://shop.test/{{1}}" }],
    },
  );
  const values = {
    header: "https://shop.test/a.png",
    "body.1": " Ada ",
    "body.2": "$& lamp",
    "button.1": "44",
  };
  expect(fieldsOf(template).map(({ key }) => key)).toEqual(Object.keys(values));
  expect(templateWords(template, filledIn(template, { "body.2": "$& lamp" })).body).toBe(
    "$& lamp for {{1}}, yes $& lamp",
  );
  expect(filledIn(template, values)).toMatchObject({
    components: [
      { type: "header", parameters: [{ type: "image", image: { link: values.header } }] },
      { type: "body", parameters: [{ text: "Ada" }, { text: "$& lamp" }] },
      { type: "button", sub_type: "url", index: "1", parameters: [{ text: "44" }] },
    ],
  });
});

it("names the values of a template that names its variables", () => {
  expect(
    filledIn(templateOf({ type: "BODY", text: "Hi {{first_name}}" }), { "body.first_name": "Ada" }),
  ).toMatchObject({
    components: [{ parameters: [{ type: "text", parameter_name: "first_name", text: "Ada" }] }],
  });
});

const TYPED = {
  text: " a\tb ",
  link: "https://shop.test/a",
  coordinates: "38.5, -77.25",
  time: "2031-05-04T12:00",
};

it.each(TEMPLATES.filter(({ status }) => status === "APPROVED"))(
  "fills in $name as Meta takes it, and leaves no blank",
  (template: any) => {
    const values = Object.fromEntries(fieldsOf(template).map(({ key, kind }) => [key, TYPED[kind]]));
    const content = filledIn(template, values);
    const body = readMessageBody({
      messaging_product: "whatsapp",
      to: "1",
      type: "template",
      template: content,
    });
    expect(canBeFilledIn(template)).toBe(true);
    expect(checkTemplate(TEMPLATES, body.template!)).toBe(template);
    expect(JSON.stringify(templateWords(template, content))).not.toContain("{{");
  },
);

it.each(["38.5,-77.25", "38,5 -77,25", "(38.5, −77.25)", "38.5° N, 77.25° W"])(
  "reads the coordinates %s",
  (typed) => {
    expect(
      filledIn(templateOf({ type: "HEADER", format: "LOCATION" }), { "place.coordinates": typed }),
    ).toMatchObject({
      components: [{ parameters: [{ location: { latitude: 38.5, longitude: -77.25 } }] }],
    });
  },
);

it.each([
  ["text", "  ", "Fill this in"],
  ["link", "shop.test/a.png", "https://"],
  ["coordinates", "138.5, 7", "degrees"],
  ["coordinates", "38.5", "degrees"],
  ["time", "2020-01-01T10:00", "still to come"],
] as const)("says what is wrong with the %s %j", (kind, value, words) => {
  expect(problemWith({ key: "k", label: "", kind }, { k: value }, Date.UTC(2026, 0))).toContain(words);
});

it("does not offer to fill in a template that takes products", () => {
  expect(canBeFilledIn(templateOf({ type: "BUTTONS", buttons: [{ type: "MPM" }] }))).toBe(false);
});
