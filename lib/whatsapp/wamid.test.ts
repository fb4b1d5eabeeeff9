import { expect, it } from "vitest";
import { wamidOn } from "@/e2e/support/people-bodies";
import { decodeWamid, otherSpellingsOf } from "./wamid";

it.each([10, 18, 20, 22, 32])(
  "finds one stem in both spellings of an id whose key has %i characters",
  (length) => {
    const key = "A".repeat(length);
    const [byNumber, byUserId] = ["15550001111", "US.42"].map((id) => decodeWamid(wamidOn(id, key)));
    expect(byNumber).toEqual({ stem: byUserId!.stem, personId: "15550001111", isInGroup: false });
    expect(byUserId!.personId).toBe("US.42");
    expect(decodeWamid(wamidOn("US.42", key, { isOwn: true }))!.stem).not.toBe(byUserId!.stem);
  },
);

it("spells an id on the person's other ids", () => {
  const ids = ["15550001111", "US.42"];
  const [byNumber, byUserId] = ids.map((id) => wamidOn(id, "KEY", { isOwn: true }));
  expect(otherSpellingsOf(byNumber!, ids)).toEqual([byUserId]);
  expect(otherSpellingsOf(byUserId!, ids)).toEqual([byNumber]);
  expect(otherSpellingsOf("wamid.A", ids)).toEqual([]);
});

it("takes the person from the member in a group, and keeps groups apart", () => {
  const [one, other] = ["1@g.us", "2@g.us"].map((groupId) => decodeWamid(wamidOn("111", "K", { groupId })));
  expect(one).toMatchObject({ personId: "111", isInGroup: true });
  expect(one!.stem).not.toBe(other!.stem);
});

it("decodes nothing that is cut short, goes on, or is of another make", () => {
  const whole = Buffer.from(wamidOn("111", "KEY").slice("wamid.".length), "base64");
  const shorter = Array.from(whole, (_, length) => whole.subarray(0, length));
  for (const bytes of [...shorter, Buffer.concat([whole, Buffer.from([0])])])
    expect(decodeWamid(`wamid.${bytes.toString("base64")}`)).toBeUndefined();
  for (const id of ["", "wamid.A", "wacid.HBg", `${wamidOn("111", "KEY")}!`])
    expect(decodeWamid(id)).toBeUndefined();
});
