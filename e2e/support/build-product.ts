import { execFileSync } from "node:child_process";
import { packageRoot } from "@/lib/base/config/package";

/** Tests of the running product must never pass or fail on an old build. */
export default function buildProduct() {
  execFileSync(process.execPath, ["scripts/build.mjs"], { cwd: packageRoot, stdio: "inherit" });
}
