import { readFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { Decrypter, Encrypter } from "age-encryption";
import { StartupError } from "@/lib/base/errors";

// An encrypted backup is an ordinary one inside age's format, so `age` itself can turn either into the other. A
// recipient is a public key, and an identity is the private key that goes with it.

export type Chunks = AsyncIterable<Uint8Array>;

const AGE_START = "age-encryption.org/v1\n";
const ARMOR_START = "-----BEGIN AGE ENCRYPTED FILE-----";

/** Its refusals never repeat what was given, which may be a private key. */
export function encrypterFor(recipients: string[]): Encrypter {
  const encrypter = new Encrypter();
  for (const [index, recipient] of recipients.entries()) {
    try {
      encrypter.addRecipient(recipient.toLowerCase());
    } catch {
      const which = recipients.length > 1 ? `Recipient ${index + 1}` : "The recipient";
      throw new StartupError(
        /^AGE-SECRET-KEY-/i.test(recipient)
          ? `${which} is a private key: give its public key, which "age-keygen -y" prints.`
          : `${which} is not an age public key: give the whole of one that starts with age1, as "age-keygen" prints it.`,
      );
    }
  }
  return encrypter;
}

/** Takes files as `age-keygen` writes them: a key on each line, and comments. */
export function decrypterFor(identityFiles: string[]): Decrypter {
  const decrypter = new Decrypter();
  for (const file of identityFiles) {
    let text: string;
    try {
      text = readFileSync(file, "utf8");
    } catch (error) {
      const name = /AGE-SECRET-KEY-/i.test(file) ? "given, which is a key and not a file's name," : file;
      throw new StartupError(
        `The identity ${name} cannot be read (${(error as NodeJS.ErrnoException).code}).`,
      );
    }
    const lines = text.split("\n").map((line) => line.trim());
    const identities = lines.filter((line) => line && !line.startsWith("#"));
    try {
      // An empty file is refused as one empty key.
      for (const identity of identities.length > 0 ? identities : [""]) decrypter.addIdentity(identity);
    } catch {
      throw new StartupError(
        `${file} is not an age identity: give the file that "age-keygen" wrote, with a line that starts with AGE-SECRET-KEY-.`,
      );
    }
  }
  return decrypter;
}

export async function isEncrypted(file: string): Promise<boolean> {
  const handle = await open(file);
  const { buffer } = await handle.read(Buffer.alloc(ARMOR_START.length)).finally(() => handle.close());
  if (buffer.toString() !== ARMOR_START) return buffer.toString().startsWith(AGE_START);
  throw new StartupError(`${file} is in age's armor: open it with "age --decrypt", and restore the result.`);
}

/** It pulls a chunk only when one is wanted. */
function webStreamOf(chunks: Chunks): ReadableStream<Uint8Array> {
  const iterator = chunks[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await iterator.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: async () => void (await iterator.return?.()),
  });
}

export async function* encrypt(encrypter: Encrypter, chunks: Chunks): Chunks {
  yield* (await encrypter.encrypt(webStreamOf(chunks))) as unknown as Chunks;
}

/** Each chunk is given only once it is known to be unchanged. */
export async function* decrypt(decrypter: Decrypter, file: string, chunks: Chunks): Chunks {
  try {
    yield* (await decrypter.decrypt(webStreamOf(chunks))) as unknown as Chunks;
  } catch (error) {
    if (!(error instanceof Error) || "syscall" in error) throw error;
    throw new StartupError(
      error.message.startsWith("no identity matched")
        ? `${file} was not encrypted to this identity: give the private key of one of its recipients.`
        : `${file} is cut short or damaged: copy it again, or use another backup.`,
    );
  }
}
