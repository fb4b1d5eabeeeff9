import { createHash } from "node:crypto";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { root } from "./run.mjs";

// A socket, because it dies with its process.
const LOCK = `/tmp/postern-build-${createHash("sha256").update(`${process.getuid()}${root}`).digest("hex").slice(0, 16)}`;

/** Waits until no other process is building this checkout. Returns the function that ends the turn. */
export async function takeTurn() {
  for (;;) {
    const waiting = [];
    const lock = createServer((socket) => waiting.push(socket.on("error", () => {})));
    try {
      await once(lock.listen(LOCK), "listening");
      return () => {
        lock.close();
        for (const socket of waiting) socket.destroy();
      };
    } catch (error) {
      if (error.code !== "EADDRINUSE") throw error;
    }
    const holder = connect(LOCK, () => console.error("Waiting for another build of this folder…")).resume();
    await once(holder, "close").catch((error) => {
      if (error.code === "ECONNREFUSED") rmSync(LOCK, { force: true });
    });
  }
}
