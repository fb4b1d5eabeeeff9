import {
  useMutation,
  useQuery,
  useQueryClient,
  type UseMutationResult,
  type UseQueryOptions,
  type UseQueryResult,
} from "@tanstack/react-query";
import { toast } from "sonner";
import { api, type QueryParams } from "./client";

export type ApiQueryOptions<Data> = Omit<UseQueryOptions<Data>, "queryKey" | "queryFn">;

/** A GET, cached under the key `[path, params]`. */
export function useApiQuery<Data>(
  path: string,
  params: QueryParams = {},
  options: ApiQueryOptions<Data> = {},
): UseQueryResult<Data> {
  return useQuery({
    queryKey: [path, params],
    queryFn: ({ signal }) => api.get<Data>(path, params, signal),
    ...options,
  });
}

/** Returns a function that reloads every query whose path starts with one of those given. */
export function useInvalidate(): (...paths: string[]) => Promise<void> {
  const client = useQueryClient();
  return (...paths) =>
    client.invalidateQueries({
      predicate: ({ queryKey }) => paths.some((path) => String(queryKey[0]).startsWith(path)),
    });
}

interface ApiMutationOptions<Result, Input> {
  /** Paths to reload afterwards. A refused request can change something too, so they always reload. */
  invalidates?: string[];
  onSuccess?: (result: Result, input: Input) => void;
  /** Takes the place of the toast that otherwise shows the error. */
  onError?: (error: Error) => void;
}

export function useApiMutation<Result, Input = void>(
  send: (input: Input) => Promise<Result>,
  {
    invalidates = [],
    onSuccess,
    onError = (error) => toast.error(error.message),
  }: ApiMutationOptions<Result, Input> = {},
): UseMutationResult<Result, Error, Input> {
  const invalidate = useInvalidate();
  return useMutation({ mutationFn: send, onSuccess, onError, onSettled: () => invalidate(...invalidates) });
}
