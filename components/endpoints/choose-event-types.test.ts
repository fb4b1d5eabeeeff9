import { expect, test } from "vitest";
import { withGroup, withoutTypes } from "./choose-event-types";

const catalogue = ["message.inbound", "message.status", "message.outbound", "call.updated"].map((name) => ({
  name,
  family: name.split(".")[0]!,
}));
const named = (...names: string[]) => catalogue.filter(({ name }) => names.includes(name));

test("a family that loses a member keeps the others, and patterns outside the catalogue stay", () => {
  expect(withoutTypes(["message.*", "call.*", "meta.new_field"], named("message.status"), catalogue)).toEqual(
    ["message.inbound", "message.outbound", "call.*", "meta.new_field"],
  );
});

test("a group subscribes to a family only when it holds all of it", () => {
  expect(withGroup(["call.updated"], named("message.inbound", "call.updated"), catalogue)).toEqual([
    "message.inbound",
    "call.*",
  ]);
});
