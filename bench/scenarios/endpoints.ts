import { report } from "../report";
import { compareRates } from "../rounds";
import { type Postern, startPostern, using } from "../subjects";

const OTHER_ENDPOINTS = 9;

async function withTenEndpoints({ othersHang }: { othersHang: boolean }): Promise<Postern> {
  const postern = await startPostern();
  for (let count = 0; count < OTHER_ENDPOINTS; count++) (await postern.addEndpoint()).hangs = othersHang;
  return postern;
}

export function isolation(): Promise<void> {
  return using(startPostern(), (alone) =>
    using(withTenEndpoints({ othersHang: true }), async (crowded) => {
      const { first, second, shares } = await compareRates(alone, crowded, { rounds: 8, events: 15_000 });
      report("A healthy endpoint alone", first, "events/s");
      report("The same while nine others hang", second, "events/s");
      report("Rate while nine hang, against alone", shares, "", { must: 0.8, aim: 0.9 });
    }),
  );
}

export function fanOut(): Promise<void> {
  return using(startPostern(), (one) =>
    using(withTenEndpoints({ othersHang: false }), async (ten) => {
      const { first, second, shares } = await compareRates(one, ten, { rounds: 4, events: 10_000 });
      const timesTen = (values: number[]): number[] => values.map((value) => value * ten.sinks.length);
      report("To one endpoint", first, "events/s");
      report("To ten endpoints", timesTen(second), "deliveries/s");
      report("Deliveries to ten, against events to one", timesTen(shares), "times", { must: 1.8, aim: 2.5 });
    }),
  );
}
