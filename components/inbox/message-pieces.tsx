import { MapPin, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { cn } from "@/components/ui/cn";
import { textAt, valueAt } from "@/lib/log/messages/loose";
import type { TemplateCard } from "@/lib/log/messages/schemas";

// What the kinds of message are put together from.

interface LabelledProps {
  icon: LucideIcon;
  label: string;
  children?: ReactNode;
}

export function Labelled({ icon: Icon, label, children }: LabelledProps): ReactNode {
  return (
    <div>
      <p className="flex items-center gap-1.5 text-xs font-medium text-muted">
        <Icon className="size-3.5 shrink-0" />
        {label}
      </p>
      {children}
    </div>
  );
}

export function Lines({ lines, className }: { lines: (string | null)[]; className?: string }): ReactNode {
  const text = lines.filter(Boolean).join("\n");
  return text === "" ? null : (
    <p dir="auto" className={cn("whitespace-pre-wrap", className)}>
      {text}
    </p>
  );
}

export function Location({ content }: { content: unknown }): ReactNode {
  const [latitude, longitude] = ["latitude", "longitude"].map((key) => Number(valueAt(content, key)));
  return (
    <Labelled icon={MapPin} label="Location">
      <Lines lines={[textAt(content, "name"), textAt(content, "address")]} />
      {Number.isFinite(latitude) && Number.isFinite(longitude) && (
        <a
          className="link tabular-nums"
          target="_blank"
          rel="noreferrer"
          href={`https://www.openstreetmap.org/?mlat=${latitude}&mlon=${longitude}`}
        >
          {latitude}, {longitude}
        </a>
      )}
    </Labelled>
  );
}

/** The buttons or list rows that the business offered. */
export function Choices({ choices }: { choices: TemplateCard["buttons"] }): ReactNode {
  return choices.length === 0 ? null : (
    <ul aria-label="Choices" className="flex flex-wrap gap-1 pt-1">
      {choices.map(({ text, target }, index) => (
        <li
          key={index}
          className="rounded-md border border-line-strong bg-surface px-2 py-0.5 text-xs font-medium"
        >
          <bdi>{text}</bdi> <bdi className="font-normal text-muted">{target}</bdi>
        </li>
      ))}
    </ul>
  );
}
