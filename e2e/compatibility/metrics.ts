import { METRICS_TOKEN, type Installation } from "./data/installation";

export interface MetricSample {
  name: string;
  labels: Record<string, string>;
  value: number;
}

/** Scrapes `/metrics` as Prometheus would. */
export async function readMetrics({ request }: Installation) {
  const { bytes } = await request("/metrics", { headers: { authorization: `Bearer ${METRICS_TOKEN}` } });
  const text = bytes.toString();
  const pairs = (source: string, pattern: RegExp): Record<string, string> =>
    Object.fromEntries([...source.matchAll(pattern)].map(([, name, value]) => [name, value]));
  const samples = [...text.matchAll(/^(\w+)(?:\{(.*)\})? (\S+)$/gm)].map(
    ([, name, labels = "", value]): MetricSample => ({
      name: name!,
      labels: pairs(labels, /(\w+)="([^"]*)"/g),
      value: Number(value),
    }),
  );
  return { types: pairs(text, /^# TYPE (\w+) (\w+)$/gm), samples };
}
