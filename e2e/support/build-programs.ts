import { prepare } from "@/scripts/prepare.mjs";

/** A transform runs in a thread, which is started from its bundle. */
export default function buildPrograms() {
  return prepare({ through: "programs" });
}
