import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { signAsMeta } from "@/lib/base/signing/meta-signature";
import { signTimestamped } from "@/lib/base/signing/timestamped-signature";
import { SIGNATURE_SNIPPETS } from "./signature-snippets";

const SECRET = "whsec_made-up";
const BODY = '{"text":"¿é 🙏"}';

const RUNNERS = {
  "Node.js": (code: string, header: string, values: string[]) =>
    execFileSync(process.execPath, [
      "--input-type=module",
      "--eval",
      `${code}\nconsole.log(JSON.stringify(${JSON.stringify(values)}.map((value) =>
        verify(Buffer.from('${BODY}'), { "${header.toLowerCase()}": value }, "${SECRET}"))))`,
    ]),
  Python: (code: string, header: string, values: string[]) =>
    execFileSync("python3", [
      "-c",
      `${code}\nimport json\nprint(json.dumps([verify('${BODY}'.encode(), {"${header}": value}, "${SECRET}") for value in ${JSON.stringify(values)}]))`,
    ]),
};

describe.each(["Node.js", "Python"] as const)("the snippet in %s", (language) => {
  const verdicts = (format: keyof typeof SIGNATURE_SNIPPETS, header: string, values: string[]) =>
    JSON.parse(RUNNERS[language](SIGNATURE_SNIPPETS[format].code[language], header, values).toString());

  test.each([
    ["whabuzz", "X-WhaBuzz-Signature"],
    ["cosend", "Cosend-Signature"],
  ] as const)("accepts only a fresh %s signature, during a rotation too", (format, header) => {
    const sign = (secrets: string[], at = new Date()) => signTimestamped(secrets, [Buffer.from(BODY)], at);
    const good = [sign([SECRET]), sign(["newer", SECRET])];
    const bad = [sign(["another"]), sign([SECRET], new Date(Date.now() - 400_000)), "", "t=x,v1=é"];

    expect(verdicts(format, header, [...good, ...bad])).toEqual([true, true, false, false, false, false]);
  });

  test("accepts only Meta's signature with the secret", () => {
    const values = [signAsMeta(SECRET, BODY), signAsMeta("another", BODY), ""];

    expect(verdicts("meta", "X-Hub-Signature-256", values)).toEqual([true, false, false]);
  });
});
