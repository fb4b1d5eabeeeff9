"use client";

import { useEffect, useRef, useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Checkbox } from "@/components/ui/checkbox";
import { CodeBlock } from "@/components/ui/code-block";
import { CopyField } from "@/components/ui/copy";
import { DialogFooter } from "@/components/ui/dialog";
import { Tab, TabList, TabPanel, Tabs } from "@/components/ui/tabs";
import { SIGNATURE_SNIPPETS } from "./signature-snippets";

interface SecretRevealProps {
  /** Hold it with `useShownOnce`, and drop it in `onDone`. */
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
      <SignatureSnippet format={format} />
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

export type SnippetFormat = keyof typeof SIGNATURE_SNIPPETS;

export function SignatureSnippet({ format }: { format: SnippetFormat }): ReactNode {
  const { code, ping } = SIGNATURE_SNIPPETS[format];
  return (
    <Tabs defaultValue="Node.js" className="min-w-0">
      <TabList aria-label="Language">
        {Object.keys(code).map((language) => (
          <Tab key={language} value={language}>
            {language}
          </Tab>
        ))}
      </TabList>
      {Object.entries(code).map(([language, text]) => (
        <TabPanel key={language} value={language} tabIndex={-1} className="mt-2">
          <CodeBlock wrap label="Verification code" code={text} className="max-h-44" />
        </TabPanel>
      ))}
      <p className="mt-1.5 text-xs text-muted">{ping}</p>
    </Tabs>
  );
}
