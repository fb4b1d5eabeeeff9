import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, statfsSync } from "node:fs";

// A disk that really fills is a file system of its own, and mounting one takes a namespace of its own.

const OWN_MOUNTS = ["--user", "--map-root-user", "--mount"];
const ROOMY = "8g";

export const canFillDisks = process.env.HAS_OWN_MOUNTS === "true";

/** Where Linux allows it, runs this program again with mounts of its own, and exits with that run. */
export function rerunWithOwnMounts() {
  if (canFillDisks || spawnSync("unshare", [...OWN_MOUNTS, "true"]).status !== 0) return;
  const program = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
  const env = { ...process.env, HAS_OWN_MOUNTS: "true" };
  process.exit(spawnSync("unshare", [...OWN_MOUNTS, ...program], { env, stdio: "inherit" }).status ?? 1);
}

export function mountSmallDisk(path: string) {
  mkdirSync(path);
  execFileSync("mount", ["-t", "tmpfs", "-o", `size=${ROOMY},mode=0700`, "tmpfs", path]);
  const resize = (size: string | number) =>
    spawnSync("mount", ["--options-mode=ignore", "-o", `remount,size=${size}`, path]).status === 0;
  return {
    /** Shrinks it to what is in use. That fails if more came into use meanwhile. */
    fill() {
      for (let tries = 0; tries < 100; tries++) {
        const { blocks, bfree, bsize } = statfsSync(path);
        if (resize((blocks - bfree) * bsize)) return;
      }
      throw new Error("The disk could not be filled.");
    },
    makeRoom: () => resize(ROOMY),
    unmount: () => execFileSync("umount", ["--lazy", path]),
  };
}
