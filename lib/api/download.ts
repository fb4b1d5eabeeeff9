import type { Services } from "@/lib/base/process/services";
import { StreamedReply } from "./operation";

/**
 * A file that is made no faster than it is read. Its first chunk is made before answering, so that an early
 * failure is an ordinary error. A later one breaks the connection, so that a part never passes for the whole.
 */
export async function download(
  { clock, log }: Services,
  [name, extension]: [name: string, extension: string],
  chunks: AsyncGenerator<Uint8Array>,
): Promise<StreamedReply> {
  let first: IteratorResult<Uint8Array> | undefined = await chunks.next();
  const body = new ReadableStream<Uint8Array>(
    {
      async pull(controller) {
        try {
          const { done, value } = first ?? (await chunks.next());
          first = undefined;
          if (done) controller.close();
          else controller.enqueue(value);
        } catch (err) {
          log.warn({ err }, "A download was cut off");
          // Next.js prints this error, and the real one could quote a row.
          controller.error(new Error("The download was cut off."));
        }
      },
    },
    { highWaterMark: 0 },
  );
  const day = clock.now().toISOString().slice(0, 10);
  return new StreamedReply(body, {
    "Content-Disposition": `attachment; filename="postern-${name}-${day}.${extension}"`,
  });
}
