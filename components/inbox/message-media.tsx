"use client";

import { FileDown, FileX } from "lucide-react";
import { useState, type ReactNode } from "react";
import { apiUrl } from "@/components/api/urls";
import { idAt, textAt } from "@/lib/log/messages/loose";

interface MessageMediaProps {
  type: string;
  content: unknown;
  phoneNumberId: string | null;
}

/** Only ever loaded through Postern. A URL inside a message is not followed. */
export function MessageMedia({ type, content, phoneNumberId }: MessageMediaProps): ReactNode {
  const [hasFailed, setHasFailed] = useState(false);
  const id = idAt(content, "id");
  if (id === null)
    return (
      <p className="text-muted italic">
        A linked {type}: {textAt(content, "link") ?? "no address"}
      </p>
    );

  const src = apiUrl("/v1/media/{id}", { path: { id }, query: { phone_number_id: phoneNumberId } });
  if (hasFailed) {
    return (
      <p className="flex gap-2 rounded-md border border-dashed border-line-strong px-3 py-2 text-xs text-muted">
        <FileX className="size-4 shrink-0" />
        This {type} could not be loaded. Meta keeps files for 7 days, and the source needs an access token.
      </p>
    );
  }
  const source = { src, onError: () => setHasFailed(true) };
  if (type === "video")
    return <video {...source} controls preload="none" className="max-h-72 w-72 max-w-full rounded-md" />;
  if (type === "audio") return <audio {...source} controls preload="none" className="h-10 max-w-full" />;
  if (type === "document") {
    const filename = textAt(content, "filename");
    return (
      <a href={src} download={filename ?? ""} className="inline-flex items-center gap-1.5 link">
        <FileDown className="size-4 shrink-0" />
        {filename ?? "Document"}
      </a>
    );
  }
  return (
    <a href={src} target="_blank" rel="noreferrer" className="mt-1 block w-fit">
      {/* eslint-disable-next-line @next/next/no-img-element -- Next.js's optimiser would keep a copy on disk. */}
      <img
        {...source}
        alt={type === "sticker" ? "Sticker" : "Photo"}
        loading="lazy"
        className={type === "sticker" ? "size-28" : "max-h-72 max-w-full rounded-md"}
      />
    </a>
  );
}
