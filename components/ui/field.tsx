"use client";

import { createContext, use, useId, type ReactNode } from "react";
import { cn } from "./cn";

interface ControlProps {
  id?: string;
  "aria-describedby"?: string;
  "aria-invalid"?: true;
}

const ControlContext = createContext<ControlProps>({});

/** What ties a control to the label, hint and error of the `Field` around it. */
export function useFieldControl(): ControlProps {
  return use(ControlContext);
}

interface FieldProps {
  label: ReactNode;
  hint?: ReactNode;
  error?: string;
  optional?: boolean;
  className?: string;
  children: ReactNode;
}

export function Field({ label, hint, error, optional, className, children }: FieldProps): ReactNode {
  const id = useId();
  const control: ControlProps = {
    id,
    "aria-describedby": error || hint ? `${id}-note` : undefined,
    "aria-invalid": error ? true : undefined,
  };
  return (
    <div className={cn("flex min-w-0 flex-col gap-1.5", className)}>
      <div className="flex items-baseline gap-2">
        <label htmlFor={id} className="font-medium">
          {label}
        </label>
        {optional && <span className="text-xs text-muted">Optional</span>}
      </div>
      <ControlContext value={control}>{children}</ControlContext>
      <FieldNote id={`${id}-note`} hint={hint} error={error} />
    </div>
  );
}

/** A `Field` for several controls under one name. */
export function FieldGroup({ label, hint, error, optional, className, children }: FieldProps): ReactNode {
  const id = useId();
  return (
    <fieldset
      className={cn("flex min-w-0 flex-col gap-1.5", className)}
      aria-describedby={error || hint ? id : undefined}
    >
      <legend className="mb-1.5 font-medium">
        {label}
        {optional && <span className="ml-2 text-xs font-normal text-muted">Optional</span>}
      </legend>
      {children}
      <FieldNote id={id} hint={hint} error={error} />
    </fieldset>
  );
}

function FieldNote({ id, hint, error }: { id: string; hint?: ReactNode; error?: string }): ReactNode {
  if (!error && !hint) return null;
  return (
    <p
      id={id}
      role={error ? "alert" : undefined}
      className={cn("text-xs wrap-anywhere", error ? "text-danger" : "text-muted")}
    >
      {error || hint}
    </p>
  );
}
