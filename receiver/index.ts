export type * from "./events.js";
export type * from "./meta-objects.js";
export * from "./verify.js";
