// This build of QuickJS has its static data at the start of its memory, then 5 MiB of stack, and then its heap.
const STATIC_END = 256 * 1024;
const STACK_BYTES = 5 * 1024 * 1024;
/** The stack grows down from just above `STACK_BYTES`, and an engine that has only started has used less than this. */
const USED_STACK_BYTES = 256 * 1024;

/**
 * Notes all that an engine holds, while none of its code is running, and gives a function that brings that back.
 * It is far quicker than starting a new runtime, and leaves as little of what ran before.
 */
export function rewinderOf(memory: WebAssembly.Memory): () => void {
  const bytes = Buffer.from(memory.buffer);
  const between = bytes.subarray(STATIC_END, STACK_BYTES - USED_STACK_BYTES);
  if (!between.equals(Buffer.alloc(between.length))) throw new Error("QuickJS lays out its memory anew.");
  const words = new Uint32Array(memory.buffer);
  // The allocator marks the end of its heap.
  const heapEnd = (words.findLastIndex((word) => word !== 0) + 1) * words.BYTES_PER_ELEMENT;
  const statics = Buffer.from(bytes.subarray(0, STATIC_END));
  const heap = Buffer.from(bytes.subarray(STACK_BYTES, heapEnd));
  return () => {
    // A memory that has grown has a new buffer.
    const current = new Uint8Array(memory.buffer);
    current.set(statics, 0);
    current.set(heap, STACK_BYTES);
  };
}
