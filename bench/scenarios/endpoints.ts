import { report } from "../report";
import { compareRates } from "../rounds";
import { measureRate, type Postern, startPostern, using } from "../subjects";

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
      report("Rate while nine hang, against alone", shares, "", { must: 0.7, aim: 0.9 });
    }),
  );
}

export function fanOut(): Promise<void> {
  return using(withTenEndpoints({ othersHang: false }), async (postern) => {
    const rate = await measureRate(postern, 10_000);
    report("Fan-out to ten endpoints", rate, "events/s");
    report("The same", rate * postern.sinks.length, "deliveries/s");
  });
}
