import { expect, test } from "vitest";
import { compileFilter } from "@/lib/delivery/matching/filter";
import { createAutomationSchema } from "@/lib/inbox/automations/schemas";
import { keywordFilter, keywordsOf, settingsOf, valuesOf } from "./automation-values";
import { BLANK, readyMade } from "./ready-made";

test("keywords match a whole message in any case, and their signs are only text", () => {
  const filter = keywordFilter(["Stop", "öffnungszeiten", "a|b (c)", "1+1"]);
  const matches = (body: string) => compileFilter(filter)({ data: { message: { text: { body } } } });
  expect([" STOP!\n", "ÖFFNUNGSZEITEN?", "a|b (c)", "1+1"].filter((body) => !matches(body))).toEqual([]);
  expect(["don't stop", "a", "11"].filter(matches)).toEqual([]);
  expect(keywordsOf(filter)).toBe("Stop, öffnungszeiten, a|b (c), 1+1");
});

test.each(readyMade())("the ready-made rule $settings.name is one that the API takes", ({ settings }) => {
  expect(createAutomationSchema.parse(settingsOf(valuesOf(settings)))).toEqual(settings);
  compileFilter(settings.filter ?? {});
});

test("the form keeps a filter, a reply and an order that it would not have made", () => {
  const settings = {
    ...BLANK,
    filter: { ...keywordFilter(["stop"]), phone_number_id: "1" },
    actions: [
      { type: "reply", message: { type: "text", text: { body: "See example.com", preview_url: true } } },
      { type: "mark_read" },
    ],
  };
  expect(settingsOf(valuesOf(settings))).toEqual(settings);
});
