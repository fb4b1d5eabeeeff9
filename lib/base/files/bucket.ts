import { Readable } from "node:stream";
import { SECOND } from "@/lib/base/clock";
import type { BucketSettings } from "@/lib/base/config/settings";
import type { FileStore } from "./file-store";

const SILENCE_MS = 30 * SECOND;
/** A removal runs inside a transaction, which may be idle for 30 seconds. */
const REMOVE_WITHIN_MS = 10 * SECOND;

/** The client would otherwise write to the console. Its errors are thrown all the same. */
const QUIET = { debug(): void {}, info(): void {}, warn(): void {}, error(): void {} };

export async function bucketStore({ name, prefix, ...access }: BucketSettings): Promise<FileStore> {
  // Large, and so loaded only where there is a bucket.
  const { S3Client, PutObjectCommand, GetObjectCommand, DeleteObjectCommand } =
    await import("@aws-sdk/client-s3");
  const client = new S3Client({
    ...access,
    logger: QUIET,
    // Servers other than Amazon's seldom have a host name for each bucket, or know its newer checksums.
    forcePathStyle: access.endpoint !== undefined,
    requestChecksumCalculation: "WHEN_REQUIRED",
    responseChecksumValidation: "WHEN_REQUIRED",
    requestHandler: { connectionTimeout: 5 * SECOND, socketTimeout: SILENCE_MS },
  });
  const objectAt = (key: string): { Bucket: string; Key: string } => ({ Bucket: name, Key: prefix + key });

  return {
    /** One request rather than parts, which a crash would leave behind. S3 keeps nothing of a request that is cut off. */
    async put(key, chunks, size) {
      if (size === undefined) throw new Error("A bucket takes no file of unknown size.");
      const failed = new AbortController();
      // The client does not notice a body that fails, and would wait for the rest.
      const Body = Readable.from(chunks, { objectMode: false }).on("error", (error) => failed.abort(error));
      try {
        const command = new PutObjectCommand({ ...objectAt(key), Body, ContentLength: size });
        await client.send(command, { abortSignal: failed.signal });
      } catch (error) {
        throw failed.signal.reason ?? error;
      } finally {
        Body.destroy();
      }
    },

    async get(key, span) {
      try {
        const Range = span && `bytes=${span.first}-${span.last}`;
        return (await client.send(new GetObjectCommand({ ...objectAt(key), Range }))).Body as Readable;
      } catch (error) {
        if ((error as Error).name === "NoSuchKey") return undefined;
        throw error;
      }
    },

    async remove(key) {
      const abortSignal = AbortSignal.timeout(REMOVE_WITHIN_MS);
      await client.send(new DeleteObjectCommand(objectAt(key)), { abortSignal }).catch((error: Error) => {
        // Amazon answers 204 for a missing file, but some others do not.
        if (error.name !== "NoSuchKey") throw error;
      });
    },
  };
}
