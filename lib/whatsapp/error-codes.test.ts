import { expect, it } from "vitest";
import { explainMetaError } from "./error-codes";

it("explains message and Graph codes, and admits to not knowing others", () => {
  expect(explainMetaError(131047)?.advice).toContain("template");
  expect(explainMetaError(0)?.title).toContain("token");
  expect(explainMetaError(987654)).toBeUndefined();
});
