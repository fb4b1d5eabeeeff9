import { expect, test } from "vitest";
import { hoursSchema, isOpenAt } from "./opening-hours";

function openAt(time_zone: string, period: object, times: string[]) {
  const hours = hoursSchema.parse({ time_zone, open: [period], when: "open" });
  return times.filter((time) => isOpenAt(hours, new Date(`${time}Z`)));
}

test("a period holds its first minute and not its last, by the zone's own day", () => {
  // Monday in Auckland is still Sunday in UTC.
  const times = [
    "2027-01-03T19:59:59",
    "2027-01-03T20:00",
    "2027-01-04T03:59:59",
    "2027-01-04T04:00",
    "2027-01-04T20:00",
  ];
  expect(openAt("Pacific/Auckland", { days: ["mon"], from: "09:00", to: "17:00" }, times)).toEqual(
    times.slice(1, 3),
  );
});

test("a period across midnight belongs to the day on which it begins, also from Sunday to Monday", () => {
  const times = [
    "2027-01-03T01:00",
    "2027-01-03T21:59",
    "2027-01-03T22:00",
    "2027-01-04T00:00",
    "2027-01-04T01:59",
    "2027-01-04T02:00",
    "2027-01-04T22:30",
  ];
  expect(openAt("UTC", { days: ["sun"], from: "22:00", to: "02:00" }, times)).toEqual(times.slice(2, 5));
});

test.each(["24:00", "00:00"])("from 00:00 to %s is the whole day, and no more", (to) => {
  const times = ["2027-01-03T23:59", "2027-01-04T00:00", "2027-01-04T23:59", "2027-01-05T00:00"];
  expect(openAt("UTC", { days: ["mon"], from: "00:00", to }, times)).toEqual(times.slice(1, 3));
});

test("nine o'clock stays nine o'clock when summer time begins", () => {
  const times = ["2027-03-27T07:30", "2027-03-27T08:30", "2027-03-28T07:30", "2027-03-28T08:30"];
  expect(openAt("Europe/Berlin", { days: ["sat", "sun"], from: "09:00", to: "10:00" }, times)).toEqual(
    times.slice(1, 3),
  );
});

test("a night is an hour shorter when summer time begins, and an hour longer when it ends", () => {
  const night = { days: ["sat"], from: "22:00", to: "06:00" };
  const hoursOpenFrom = (noon: string) => {
    const hours = Array.from({ length: 24 }, (_, hour) => new Date(Date.parse(noon) + hour * 3_600_000));
    return openAt(
      "Europe/Berlin",
      night,
      hours.map((time) => time.toISOString().slice(0, -1)),
    ).length;
  };
  expect(["2027-03-20", "2027-03-27", "2027-10-30"].map((day) => hoursOpenFrom(`${day}T12:00Z`))).toEqual([
    8, 7, 9,
  ]);
});

test("days, times and zones are read as people type them", () => {
  const open = [{ days: [" Friday", "TUES", 1, 0, 7], from: " 9:00", to: "17.30" }];
  expect(hoursSchema.parse({ time_zone: " europe/berlin ", open, when: "Closed" })).toEqual({
    time_zone: "Europe/Berlin",
    open: [{ days: ["mon", "tue", "fri", "sun"], from: "09:00", to: "17:30" }],
    when: "closed",
  });
  expect(hoursSchema.parse({ time_zone: "Asia/Kolkata", open, when: "open" }).time_zone).toBe("Asia/Kolkata");
});
