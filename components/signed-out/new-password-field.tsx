"use client";

import { Eye, EyeOff } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { UseFormRegisterReturn } from "react-hook-form";
import { Button } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { MIN_PASSWORD_LENGTH } from "@/lib/access/account/schemas";

interface NewPasswordFieldProps {
  label: string;
  error: string | undefined;
  field: UseFormRegisterReturn;
}

export function NewPasswordField({ label, error, field }: NewPasswordFieldProps): ReactNode {
  const [shown, setShown] = useState(false);
  return (
    <Field label={label} hint={`At least ${MIN_PASSWORD_LENGTH} characters.`} error={error}>
      <div className="relative">
        <Input
          type={shown ? "text" : "password"}
          autoComplete="new-password"
          spellCheck={false}
          className="pr-9"
          {...field}
        />
        <Button
          variant="ghost"
          size="icon-sm"
          aria-label="Show what is typed"
          aria-pressed={shown}
          className="absolute top-0.5 right-0.5"
          onClick={() => setShown(!shown)}
        >
          {shown ? <EyeOff /> : <Eye />}
        </Button>
      </div>
    </Field>
  );
}
