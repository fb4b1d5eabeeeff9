"use client";

import type { ReactNode } from "react";
import { CodeBlock } from "@/components/ui/code-block";
import { Tab, TabList, TabPanel, Tabs } from "@/components/ui/tabs";
import { VERIFICATION_SNIPPETS } from "./verification-snippets";

export type SnippetFormat = keyof typeof VERIFICATION_SNIPPETS;

export function VerificationSnippet({ format }: { format: SnippetFormat }): ReactNode {
  const { code, ping } = VERIFICATION_SNIPPETS[format];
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
