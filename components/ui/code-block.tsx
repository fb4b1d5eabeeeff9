import type { ReactNode } from "react";
import { cn } from "./cn";
import { CodeFrame, type CodeFrameProps } from "./code-frame";

export function CodeBlock({
  code,
  wrap,
  ...frame
}: CodeFrameProps & { code: string; wrap?: boolean }): ReactNode {
  return (
    <CodeFrame copies={code} {...frame}>
      <pre className={cn(wrap && "wrap-anywhere whitespace-pre-wrap")}>{code}</pre>
    </CodeFrame>
  );
}
