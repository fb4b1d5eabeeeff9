import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { GetObjectCommand, ListObjectsV2Command, S3Client } from "@aws-sdk/client-s3";
import { temporaryFolder } from "./command";
import { freePort } from "./free-port";
import { startServerProgram } from "./server-program";

const Bucket = "postern";
const region = "us-east-1";

/** A real S3-compatible server, Garage, with one bucket. It listens on loopback, and has no peers or trace sink to call. */
export async function startBucket() {
  const { path, remove } = temporaryFolder();
  const [port, rpcPort] = [await freePort(), await freePort()];
  const hex = (bytes: number) => randomBytes(bytes).toString("hex");
  const credentials = { accessKeyId: `GK${hex(12)}`, secretAccessKey: hex(32) };
  const config = join(path, "garage.toml");
  writeFileSync(
    config,
    `metadata_dir = "${path}/meta"\ndata_dir = "${path}/data"\ndb_engine = "sqlite"\nreplication_factor = 1\n` +
      `rpc_bind_addr = "127.0.0.1:${rpcPort}"\nrpc_public_addr = "127.0.0.1:${rpcPort}"\nrpc_secret = "${hex(32)}"\n` +
      `[s3_api]\ns3_region = "${region}"\napi_bind_addr = "127.0.0.1:${port}"\n`,
  );
  const start = () => startServerProgram("garage", ["-c", config, "server"], "S3 API server listening", {});
  const garage = async (words: string) =>
    (await promisify(execFile)("garage", ["-c", config, ...words.split(" ")])).stdout;
  let kill = await start();
  await garage(`layout assign -z test -c 10G ${(await garage("node id -q")).split("@")[0]}`);
  await garage("layout apply --version 1");
  await garage(`key import --yes ${credentials.accessKeyId} ${credentials.secretAccessKey}`);
  await garage(`bucket create ${Bucket}`);
  await garage(`bucket allow --read --write ${Bucket} --key ${credentials.accessKeyId}`);
  const endpoint = `http://127.0.0.1:${port}`;
  const client = new S3Client({ endpoint, region, credentials, forcePathStyle: true });

  return {
    /** With the credentials and the address, so that Postern's client looks nowhere else for them. */
    env: {
      POSTERN_MEDIA_URL: `s3://${Bucket}/some/prefix`,
      AWS_ENDPOINT_URL: endpoint,
      AWS_REGION: region,
      AWS_ACCESS_KEY_ID: credentials.accessKeyId,
      AWS_SECRET_ACCESS_KEY: credentials.secretAccessKey,
    },
    /** Every object, by its key. */
    async objects() {
      const objects = new Map<string, Buffer>();
      for (const { Key } of (await client.send(new ListObjectsV2Command({ Bucket }))).Contents ?? []) {
        const { Body } = await client.send(new GetObjectCommand({ Bucket, Key }));
        objects.set(Key!, Buffer.from(await Body!.transformToByteArray()));
      }
      return objects;
    },
    async whileDown(work: () => Promise<unknown>) {
      await kill();
      await work().finally(async () => (kill = await start()));
    },
    async stop() {
      client.destroy();
      await kill();
      remove();
    },
  };
}

export type TestBucket = Awaited<ReturnType<typeof startBucket>>;
