"use client";

import { useEffect, useRef, useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Checkbox } from "@/components/ui/checkbox";
import { CopyField } from "@/components/ui/copy";
import { DialogFooter } from "@/components/ui/dialog";
import { type SnippetFormat, VerificationSnippet } from "./verification-snippet";

interface SecretRevealProps {
  /** Hold it in component state only, and drop it in `onDone`. */
  secret: string;
  format: SnippetFormat;
  onDone: () => void;
  /** Goes between the secret and the snippet. */
  children?: ReactNode;
}

/** The content of a dialog that cannot be dismissed, since the secret cannot be read again. */
export function SecretReveal({ secret, format, onDone, children }: SecretRevealProps): ReactNode {
  const [stored, setStored] = useState(false);
  const field = useRef<HTMLDivElement>(null);

  useEffect(() => field.current?.querySelector("button")?.focus(), []);
  useEffect(() => {
    if (stored) return;
    const askFirst = (event: Event): void => event.preventDefault();
    addEventListener("beforeunload", askFirst);
    return () => removeEventListener("beforeunload", askFirst);
  }, [stored]);

  return (
    <>
      <div ref={field} className="space-y-2 rounded-lg border border-accent/30 bg-accent-soft p-3">
        <p>
          <span className="font-semibold">This secret is shown only once.</span> Your receiver needs it to
          check that a request comes from Postern.
        </p>
        <CopyField value={secret} label="signing secret" />
      </div>
      {children}
      <VerificationSnippet format={format} />
      <DialogFooter>
        <Checkbox
          label="I have stored the secret"
          className="mr-auto"
          checked={stored}
          onCheckedChange={setStored}
        />
        <Button variant="primary" disabled={!stored} onClick={onDone}>
          Done
        </Button>
      </DialogFooter>
    </>
  );
}
