import { expect, test } from "vitest";
import { metaErrorsOf, summarizeEvent } from "./summarize-event";

test.each([
  [{ message: { type: "text", text: { body: "Hello" } } }, "Hello"],
  [{ message: { type: "image", image: { caption: "The lamp" } } }, "image: The lamp"],
  [{ status: { status: "failed", errors: [{ code: 7, title: "Odd" }] } }, "failed · Odd"],
  [{ message_template_name: "order_update", event: "APPROVED" }, "order_update · APPROVED"],
  [{ message: { type: "text", text: { body: { not: "text" } } }, status: 3, errors: [null, "x"] }, ""],
  [null, ""],
])("%j reads as %j", (data, summary) => {
  expect(summarizeEvent({ data })).toBe(summary);
});

test("a known error code gets advice, and keeps Meta's details", () => {
  const error = { code: 131047, title: "Re-engagement message", error_data: { details: "Over 24 hours" } };

  expect(metaErrorsOf({ data: { error } })).toMatchObject([
    { code: 131047, details: "Over 24 hours", advice: expect.stringContaining("template") },
  ]);
});
