import { ApiError } from "./api-error";

const accessListeners = new Set<() => void>();

/** Calls `listener` at each refusal that can mean that a login, a membership, a role or a client has ended. */
export function onAccessRefused(listener: () => void): () => void {
  accessListeners.add(listener);
  return () => void accessListeners.delete(listener);
}

function noAnswer(): ApiError {
  return new ApiError(
    0,
    "unavailable",
    "Postern did not answer. Check your connection, and that it is running.",
  );
}

/** Every request of the console goes through this. It rejects with an `ApiError`. */
export async function fetchOrThrow(request: Request): Promise<Response> {
  const response = await fetch(request).catch((cause: unknown) => {
    throw request.signal.aborted ? cause : noAnswer();
  });
  if (response.ok) return response;
  const error = await ApiError.from(response);
  if (error.status === 401 || error.status === 403 || error.details.reason === "no_such_workspace")
    accessListeners.forEach((listener) => listener());
  throw error;
}
