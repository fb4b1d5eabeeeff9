import {
  keepPreviousData,
  useMutation,
  useQuery,
  useQueryClient,
  type UseMutationResult,
  type UseQueryOptions,
  type UseQueryResult,
} from "@tanstack/react-query";
import { useRef, useState } from "react";
import { toast } from "sonner";
import type { CursorList, Page } from "@/components/ui/paged-list";
import { api } from "./client";
import type { AnswerOf, CallArguments, PathOf, RequestOf } from "./operations";
import { queryString } from "./urls";

export type ApiQueryOptions<Data> = Omit<UseQueryOptions<Data>, "queryKey" | "queryFn">;

/** The hooks' signatures have checked the request against its path, and say what the answer is. */
function get<Data>(path: string, request: object, signal: AbortSignal): Promise<Data> {
  const call = api.get as (path: string, request: object, options: { signal: AbortSignal }) => Promise<Data>;
  return call(path, request, { signal });
}

/** A GET, cached under the key `[path, request]`. */
export function useApiQuery<Path extends PathOf<"get">, Given>(
  path: Path,
  ...request: CallArguments<Given, RequestOf<"get", Path>, ApiQueryOptions<AnswerOf<"get", Path>>>
): UseQueryResult<AnswerOf<"get", Path>>;
export function useApiQuery(path: string, request: object = {}, options?: object): UseQueryResult {
  return useQuery({
    queryKey: [path, request],
    queryFn: ({ signal }) => get(path, request, signal),
    ...options,
  });
}

type ListPath = {
  [Path in PathOf<"get">]: { cursor: string } extends RequestOf<"get", Path>["query"] ? Path : never;
}[PathOf<"get">];

type ItemOf<Path extends ListPath> = AnswerOf<"get", Path> extends Page<infer Item> ? Item : never;

const NO_ITEMS: never[] = [];
const MAX_CALLS_PER_PAGE = 5;

interface FoundPage<Item> extends Page<Item> {
  /** How many calls it took, and so what reloading it costs. */
  calls: number;
}

/** A list that bounds its work can answer with no rows and a cursor. This follows a few such cursors. */
async function findPage(
  path: string,
  request: { query: { cursor?: string } },
  signal: AbortSignal,
): Promise<FoundPage<unknown>> {
  for (let calls = 1, { cursor } = request.query; ; calls++) {
    const page = await get<Page<unknown>>(path, { ...request, query: { ...request.query, cursor } }, signal);
    if (page.data.length > 0 || !page.next_cursor || calls === MAX_CALLS_PER_PAGE) return { ...page, calls };
    cursor = page.next_cursor;
  }
}

/** One page of a list at a time. A change of filters goes back to the first. */
export function useCursorList<Path extends ListPath, Given>(
  path: Path,
  ...request: CallArguments<Given, RequestOf<"get", Path>, ApiQueryOptions<FoundPage<ItemOf<Path>>>>
): CursorList<ItemOf<Path>> & { answer: AnswerOf<"get", Path> | undefined };
export function useCursorList(
  path: ListPath,
  request: { path?: object; query?: object } = {},
  options?: object,
): CursorList<unknown> & { answer: unknown } {
  const filters = `${path} ${queryString({ ...request.path, ...request.query })}`;
  const [trail, setTrail] = useState({ filters, cursors: [] as string[] });
  if (trail.filters !== filters) setTrail({ filters, cursors: [] });
  const cursors = trail.filters === filters ? trail.cursors : [];

  const pageRequest = { ...request, query: { ...request.query, cursor: cursors.at(-1) } };
  const query = useQuery({
    queryKey: [path, pageRequest],
    queryFn: ({ signal }) => findPage(path, pageRequest, signal),
    placeholderData: keepPreviousData,
    ...options,
  });
  const next = query.data?.next_cursor;

  return {
    query,
    answer: query.data,
    items: query.data?.data ?? NO_ITEMS,
    paging: {
      page: cursors.length + 1,
      hasNewer: cursors.length > 0,
      hasOlder: Boolean(next),
      newer: () => setTrail({ filters, cursors: cursors.slice(0, -1) }),
      older: () => {
        if (next && !query.isPlaceholderData) setTrail({ filters, cursors: [...cursors, next] });
      },
    },
  };
}

/** A path stands for those below it too, so `/v1/` is everything. */
export type ReloadPath = PathOf<"get"> | "/v1/";

/** Returns a function that reloads every query whose path starts with one of those given. */
export function useInvalidate(): (...paths: ReloadPath[]) => Promise<void> {
  const client = useQueryClient();
  return (...paths) =>
    client.invalidateQueries({
      predicate: ({ queryKey }) => paths.some((path) => String(queryKey[0]).startsWith(path)),
    });
}

/**
 * Returns a function that empties the cache, and loads what is on screen anew. For after an erasure, when merely
 * reloading would leave the old data to be shown meanwhile, or on Back.
 */
export function useForget(): () => Promise<void> {
  const client = useQueryClient();
  return () => client.resetQueries({ predicate: ({ queryKey }) => queryKey[0] !== "/v1/me" });
}

interface ApiMutationOptions<Result, Input> {
  /** Paths to reload afterwards. A refused request can change something too, so they always reload. */
  invalidates?: ReloadPath[];
  onSuccess?: (result: Result, input: Input) => void;
  /** Takes the place of the toast that otherwise shows the error. */
  onError?: (error: Error) => void;
}

/** `mutate` does nothing while an earlier call is under way. */
export function useApiMutation<Result, Input = void>(
  send: (input: Input) => Promise<Result>,
  {
    invalidates = [],
    onSuccess,
    onError = (error) => toast.error(error.message),
  }: ApiMutationOptions<Result, Input> = {},
): UseMutationResult<Result, Error, Input> {
  const invalidate = useInvalidate();
  // `isPending` turns true only at the next render, and a second press can come before that.
  const isUnderWay = useRef(false);
  const mutation = useMutation({
    mutationFn: send,
    onSuccess,
    onError,
    onSettled: () => invalidate(...invalidates).finally(() => (isUnderWay.current = false)),
  });
  return {
    ...mutation,
    mutate: (...call) => {
      if (isUnderWay.current) return;
      isUnderWay.current = true;
      mutation.mutate(...call);
    },
  };
}
