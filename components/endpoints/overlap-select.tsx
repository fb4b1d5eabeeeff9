import type { ComponentProps, ReactNode } from "react";
import { Select } from "@/components/ui/input";

export const USUAL_OVERLAP_HOURS = "24";

const OVERLAPS = [
  [1, "For 1 hour"],
  [24, "For 24 hours"],
  [72, "For 3 days"],
  [168, "For 7 days"],
] as const;

/** For how many hours requests carry an old signature beside the new. `none` words the choice of 0. */
export function OverlapSelect({ none, ...props }: ComponentProps<"select"> & { none: string }): ReactNode {
  return (
    <Select {...props}>
      <option value={0}>{none}</option>
      {OVERLAPS.map(([hours, label]) => (
        <option key={hours} value={hours}>
          {label}
        </option>
      ))}
    </Select>
  );
}
