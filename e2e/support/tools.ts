import { delimiter, join } from "node:path";
import { findProgram } from "@/cli/system/programs";
import { packageRoot } from "@/lib/base/config/package";

/** Where `npm test` puts the programs that it installs from conda-forge. */
export const TOOLS_DIR = join(packageRoot, ".cache/tools");

const toolsBin = join(TOOLS_DIR, "bin");
if (!process.env.PATH?.includes(toolsBin)) process.env.PATH += `${delimiter}${toolsBin}`;

export function findChromium() {
  return findProgram(
    ...(process.env.CHROMIUM_PATH ? [process.env.CHROMIUM_PATH] : []),
    // The whole browser builds its toolbar for every test, which takes longer than the test.
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  );
}

/** Debian keeps it off an ordinary user's PATH. */
export function findNginx() {
  return findProgram("nginx", "/usr/sbin/nginx");
}

export function findPgBouncer() {
  return findProgram("pgbouncer", "/usr/sbin/pgbouncer");
}

/** The virtual environment with the packages of requirements.txt. */
export const PYTHON_DIR = join(TOOLS_DIR, "python");
export const PYTHON = join(PYTHON_DIR, "bin/python");
