import type { Settings } from "@/lib/base/config/settings";
import type { Services } from "@/lib/base/process/services";
import { bucketStore } from "./bucket";
import type { FileStore } from "./file-store";
import { folderStore, mediaFolderIn } from "./folder";

/** The bucket if there is one, or else the data folder. What the folder had before a bucket was set is still read and removed. */
export async function openStore({
  dataDir,
  bucket,
}: Pick<Settings, "dataDir" | "bucket">): Promise<FileStore> {
  const inFolder = folderStore(mediaFolderIn(dataDir));
  if (!bucket) return inFolder;
  const inBucket = await bucketStore(bucket);
  return {
    put: inBucket.put,
    get: async (key, span) => (await inFolder.get(key, span)) ?? inBucket.get(key, span),
    async remove(key) {
      await inFolder.remove(key);
      await inBucket.remove(key);
    },
  };
}

export function storeOf(services: Services): Promise<FileStore> {
  return services.shared("file store", ({ config }) => openStore(config));
}
