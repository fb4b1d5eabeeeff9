import type { Alert } from "@/lib/base/alerting/schemas";

/** Most urgent first. */
export const KINDS = [
  "signatures",
  "workers",
  "route",
  "alert",
  "circuit",
  "dead",
  "clock",
  "task",
  "silent",
  "failing",
  "behind",
  "unverified",
  "mended",
  "paused",
  "mail",
] as const;

export interface Concern {
  kind: (typeof KINDS)[number];
  subjectId: string;
  /** A neutral one is worth knowing, but does not stop events. */
  tone: "danger" | "warning" | "neutral";
  title: string;
  remedy: string;
  /** Absent when the remedy lies outside the console. */
  action?: { label: string; href: string };
  /** In place of `action`, for those who may operate. */
  operatorAction?: { label: string; href: string };
  /** How many dead deliveries it is about, if they can be dismissed. */
  dismissable?: number;
  /** The open alert about it. */
  alert?: Alert;
}

export type Maybe = Concern | false;
