import { useEffect, type FormEventHandler } from "react";
import {
  get,
  useForm,
  type DefaultValues,
  type FieldValues,
  type Path,
  type UseFormReturn,
} from "react-hook-form";
import { ApiError } from "./api-error";

/**
 * Puts each of the API's complaints at its field, and whatever has no field in `errors.root`. A complaint
 * about one item of a list, such as `event_types.2`, goes to the list.
 */
export function setFormErrors<Values extends FieldValues>(
  form: Pick<UseFormReturn<Values>, "getValues" | "setError">,
  error: Error,
): void {
  const problems = error instanceof ApiError ? error.fields : [];
  const messages = new Map<string, string>(problems.length === 0 ? [["root", error.message]] : []);
  for (const { path, message } of problems) {
    const [field = "", key = ""] = path.split(/[.[]/);
    const name = field && get(form.getValues(), field) !== undefined ? field : "root";
    const subject = /^\D/.test(key) ? `${key}: ` : "";
    messages.set(name, `${messages.get(name) ?? ""} ${subject}${message}`.trim());
  }
  [...messages].forEach(([name, message], index) =>
    form.setError(name as Path<Values>, { message }, { shouldFocus: index === 0 }),
  );
}

/** Submits a form without a mutation, whose cache would hold the secrets that the form sends or gets back. */
export function useSubmit<Values extends FieldValues>(
  form: UseFormReturn<Values>,
  send: (values: Values) => Promise<unknown>,
): FormEventHandler {
  return form.handleSubmit((values) => send(values).catch((error: Error) => setFormErrors(form, error)));
}

/**
 * A form that stays on its page. It shows `saved` as that changes, but never in the place of what has been typed.
 * After saving, call `reset` with the typed values.
 */
export function usePageForm<Values extends FieldValues>(saved: Values): UseFormReturn<Values> {
  const form = useForm({ defaultValues: saved as DefaultValues<Values> });
  const { isDirty } = form.formState;
  useEffect(() => {
    if (!isDirty && JSON.stringify(form.getValues()) !== JSON.stringify(saved)) form.reset(saved);
  });
  return form;
}

/** An optional number as typed. What is not a number goes as text, for the API to refuse at its field. */
export function typedNumber(text: string): number | null {
  if (text.trim() === "") return null;
  return Number.isFinite(Number(text)) ? Number(text) : (text as unknown as number);
}
