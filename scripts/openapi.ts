import { writeFileSync } from "node:fs";
import { buildDocument } from "@/lib/api/openapi/build-document";
import { OPERATIONS } from "@/lib/api/routes/operations";

writeFileSync(new URL("../docs/openapi.json", import.meta.url), buildDocument(OPERATIONS));
