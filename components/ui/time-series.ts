import type { Tone } from "./tone";

export interface Series<Point> {
  label: string;
  tone: Tone;
  /** Null leaves a gap in a line. */
  value: (point: Point) => number | null;
}

export interface TimeSeries<Point> {
  label: string;
  kind: "bars" | "lines";
  /** One for each bucket, oldest first, with the empty buckets included. */
  points: readonly Point[];
  /** The ISO time at which a point's bucket starts. */
  time: (point: Point) => string;
  series: readonly Series<Point>[];
  formatValue?: (value: number) => string;
  /** Called on a click, or on Enter once the arrow keys have picked a bucket. */
  onSelect?: (point: Point) => void;
}
