import { expect, it } from "vitest";
import { fieldsOf, filledIn, previewOf } from "./template-fields";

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
  expect(previewOf(template, { "body.2": "$& lamp" })).toBe("$& lamp for {{1}}, yes $& lamp");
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
