import { root } from "./run.mjs";

/** esbuild's options for the three programs that run outside Next.js, for the transforms' thread, and for postern/receiver. */
export function bundleOptions(outdir) {
  const shared = {
    absWorkingDir: root,
    outdir,
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
    target: "node20.19",
    logLevel: "warning",
  };
  return [
    // Split, so that each command loads only its own libraries and the supervisor stays small.
    { ...shared, entryPoints: { cli: "cli/main.ts" }, splitting: true, chunkNames: "cli-[name]-[hash]" },
    {
      ...shared,
      entryPoints: {
        web: "server/main.ts",
        worker: "workers/main.ts",
        sandbox: "workers/sandbox.ts",
        receiver: "receiver/index.ts",
      },
    },
  ];
}
