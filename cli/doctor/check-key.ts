import { keyFileIn, readKeyIn } from "@/cli/data-folder/secret-key";
import type { Settings } from "@/lib/base/config/settings";
import { keyCheckOf, wrongKey } from "@/lib/base/db/key-check";
import { failed, failedWith, ok, type Finding } from "./finding";

const REMEDY = "Set POSTERN_SECRET_KEY to the key that this database was set up with.";

export function checkKey({ secretKey, dataDir }: Settings, storedCheck: string | null): Finding {
  try {
    const key = secretKey ?? readKeyIn(dataDir);
    if (storedCheck === null) return ok("The database has no secrets yet. The first start settles the key.");
    if (key === undefined) return failed(`There is no key here, and no ${keyFileIn(dataDir)}.`, REMEDY);
    if (keyCheckOf(key) !== storedCheck) throw wrongKey(dataDir);
    return ok(`${secretKey ? "POSTERN_SECRET_KEY" : keyFileIn(dataDir)} fits the database.`);
  } catch (error) {
    return failedWith(error, REMEDY);
  }
}
