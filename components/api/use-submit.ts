import type { FormEventHandler } from "react";
import type { FieldValues, UseFormReturn } from "react-hook-form";
import { setFormErrors } from "./form-errors";

/** Submits a form without a mutation, whose cache would hold the secrets that the form sends or gets back. */
export function useSubmit<Values extends FieldValues>(
  form: UseFormReturn<Values>,
  send: (values: Values) => Promise<unknown>,
): FormEventHandler {
  return form.handleSubmit((values) => send(values).catch((error: Error) => setFormErrors(form, error)));
}

/** An optional number as typed. What is not a number goes as text, for the API to refuse at its field. */
export function typedNumber(text: string): number | null {
  if (text.trim() === "") return null;
  return Number.isFinite(Number(text)) ? Number(text) : (text as unknown as number);
}
