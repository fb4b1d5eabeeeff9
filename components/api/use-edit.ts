import { useEffect, useRef } from "react";
import { ApiError } from "./api-error";

type Fields = Record<string, unknown>;

export type Changes<Request> = Partial<Request> & { expected: Fields };

function inWords(value: unknown): string {
  const parts = value && typeof value === "object" && !Array.isArray(value) ? Object.keys(value) : [value];
  const text = parts.flat().join(", ");
  return text ? `“${text}”` : "nothing";
}

/** The conflict as a form shows it: each new value at its field, and what to do above the buttons. */
function forForm({ status, code }: ApiError, current: Fields): ApiError {
  const fields = Object.entries(current).map(([path, value]) => ({
    path,
    message: `Changed elsewhere to ${inWords(value)}.`,
  }));
  const advice =
    "Nothing was saved: someone changed the same thing meanwhile. Save again to replace their change.";
  const problems = [...fields, { path: "", message: advice }];
  return new ApiError(status, code, problems.map(({ message }) => message).join(" "), { fields: problems });
}

/**
 * For a form that edits `resource`, and would send `untouched` if nothing were typed. Returns a function that
 * gives `patch` only the fields that differ, with the values that they had when the form opened as `expected`.
 * After a conflict has been shown, saving again goes through. A form that stays on its page gives `isDirty`, and
 * counts as opened when typing begins.
 */
export function useEdit<Request extends object>(
  resource: object | undefined,
  untouched: Request,
  isDirty = true,
): <Answer>(request: Request, patch: (changes: Changes<Request>) => Promise<Answer>) => Promise<Answer> {
  const present = { seen: { ...resource } as Fields, untouched: { ...untouched } as Fields };
  const opened = useRef(present);
  useEffect(() => {
    if (!isDirty) opened.current = present;
  });

  return async (request, patch) => {
    const { seen, untouched } = opened.current;
    const changed = Object.entries(request).filter(
      ([name, value]) => value !== undefined && JSON.stringify(value) !== JSON.stringify(untouched[name]),
    );
    // A secret is never read back, so there is no value to expect.
    const expected = changed.filter(([name]) => name in seen).map(([name]) => [name, seen[name]]);
    try {
      return await patch({
        ...(Object.fromEntries(changed) as Partial<Request>),
        expected: Object.fromEntries(expected),
      });
    } catch (error) {
      if (!(error instanceof ApiError) || error.details.reason !== "changed_elsewhere") throw error;
      const current = error.details.current as Fields;
      Object.assign(seen, current);
      // From now on even the value that the form opened with is a change.
      for (const name of Object.keys(current)) untouched[name] = undefined;
      throw forForm(error, current);
    }
  };
}
