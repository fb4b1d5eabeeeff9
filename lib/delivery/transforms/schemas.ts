export const MAX_TRANSFORM_BYTES = 32 * 1024;
export const TRANSFORM_TIME_MS = 100;
export const TRANSFORM_MEMORY_MIB = 32;

/** Why code gave no request, in words for its author. It may quote the event. */
export interface TransformFailure {
  error: string;
}

export interface Transformed {
  body: string;
  headers: Record<string, string>;
}

export type TransformResult = Transformed | TransformFailure;
