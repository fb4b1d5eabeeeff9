import type { Operation } from "./operation";
import { sourceOperations } from "./routes/sources";

export const OPERATIONS: readonly Operation[] = [...sourceOperations];
