import { writeFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { temporaryFolder } from "@/e2e/support/command";
import { loadEnvFile } from "./env-file";

function load(text: string, environment = {}) {
  const folder = temporaryFolder();
  onTestFinished(folder.remove);
  writeFileSync(`${folder.path}/.env`, text);
  loadEnvFile(`${folder.path}/.env`, environment);
  return environment;
}

test("reads a file as editors save it", () => {
  const lines = ["\uFEFFA=1", "# note", 'B = "two words" # why', "export C='pa$$ #word'", ""];
  expect(load(lines.join("\r\n"))).toEqual({ A: "1", B: "two words", C: "pa$$ #word" });
});

test("a real variable wins, even an empty one", () => {
  expect(load("A=file\nB=file\nC=file", { A: "real", B: "" })).toEqual({ A: "real", B: "", C: "file" });
});
