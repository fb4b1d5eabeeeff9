"use client";

import { useMutation } from "@tanstack/react-query";
import { Archive, Clock, FileDown, FileX, Paperclip } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import { fetchOrThrow } from "@/components/api/transport";
import { apiUrl } from "@/components/api/urls";
import { cn } from "@/components/ui/cn";
import { formatBytes } from "@/components/ui/format";
import { TONE_TEXT } from "@/components/ui/tone";
import { idAt, textAt } from "@/lib/log/messages/loose";
import type { ArchivedFile } from "@/lib/log/messages/schemas";
import { Labelled, Lines } from "./message-pieces";
import { useConnection, wordForType } from "./names";

interface MessageMediaProps {
  type: string;
  content: unknown;
  phoneNumberId: string | null;
  /** Those of the message. */
  archived?: ArchivedFile[];
}

function ArchiveState({ file: { state, size, problem } }: { file: ArchivedFile }): ReactNode {
  const [Icon, words] = {
    kept: [Archive, `Kept, ${formatBytes(size ?? 0)}`] as const,
    waiting: [Clock, `Waiting to be kept. ${problem ?? ""}`] as const,
    lost: [FileX, `Lost: it could not be fetched while Meta had it. ${problem ?? ""}`] as const,
  }[state];
  return (
    <p className={cn("flex gap-1 text-xs", problem ? TONE_TEXT.warning : "text-muted")}>
      <Icon className="mt-0.5 size-3 shrink-0" />
      {words}
    </p>
  );
}

/** Only ever loaded through Postern. A URL inside a message is not followed. */
export function MessageMedia({ type, content, phoneNumberId, archived }: MessageMediaProps): ReactNode {
  // The number's connection may be gone while its source's token still reads the file.
  const phone_number_id = useConnection(phoneNumberId) === null ? null : phoneNumberId;
  const id = idAt(content, "id");
  const filename = textAt(content, "filename") ?? textAt(content, "file_name");
  if (id === null) {
    return (
      <Labelled icon={Paperclip} label={wordForType(type)}>
        <Lines lines={[filename, textAt(content, "link") ?? "No file"]} className="text-xs text-muted" />
      </Labelled>
    );
  }
  const src = apiUrl("/v1/media/{id}", { path: { id }, query: { phone_number_id } });
  const file = archived?.find((each) => each.id === id);
  return (
    <>
      {file?.state === "lost" ? (
        <Labelled icon={Paperclip} label={wordForType(type)}>
          <Lines lines={[filename]} className="text-xs text-muted" />
        </Labelled>
      ) : (
        <MediaFile key={src} type={type} src={src} filename={filename} isKept={file?.state === "kept"} />
      )}
      {file && <ArchiveState file={file} />}
    </>
  );
}

/** The browser does not say why a picture or a download failed. This rejects with Postern's reason. */
async function checkFile(src: string): Promise<void> {
  const response = await fetchOrThrow(new Request(src, { cache: "no-store" }));
  await response.body?.cancel();
}

function MediaFile({
  type,
  src,
  filename,
  isKept,
}: {
  type: string;
  src: string;
  filename: string | null;
  isKept: boolean;
}): ReactNode {
  const [isUnplayable, setIsUnplayable] = useState(false);
  const check = useMutation({ mutationFn: checkFile });
  const name = filename ?? wordForType(type);
  // What failed to load can be had once it is kept. What is playing goes on undisturbed.
  const { reset } = check;
  useEffect(() => reset(), [isKept, reset]);

  if (check.error) {
    return (
      <div
        role="status"
        className="flex gap-2 rounded-md border border-dashed border-line-strong px-3 py-2 text-xs text-muted"
      >
        <FileX className="size-4 shrink-0" />
        <p>
          <bdi className="font-medium">{name}</bdi> could not be loaded. {check.error.message}{" "}
          <button type="button" className="link" onClick={() => check.reset()}>
            Try again
          </button>
        </p>
      </div>
    );
  }
  if (type === "document" || isUnplayable) {
    const save = (): void =>
      Object.assign(document.createElement("a"), { href: src, download: filename ?? "" }).click();
    return (
      <a
        href={src}
        download={filename ?? ""}
        aria-busy={check.isPending}
        className="flex w-fit items-center gap-1.5 link"
        onClick={(event) => {
          event.preventDefault();
          check.mutate(src, { onSuccess: save });
        }}
      >
        <FileDown className="size-4 shrink-0" />
        {isUnplayable ? `${name} that could not be shown here. Download it` : name}
      </a>
    );
  }
  const source = { src, onError: () => check.mutate(src, { onSuccess: () => setIsUnplayable(true) }) };
  if (type === "video")
    return <video {...source} controls preload="none" className="max-h-72 w-72 max-w-full rounded-md" />;
  if (type === "audio") return <audio {...source} controls preload="none" className="h-10 max-w-full" />;
  return (
    <a href={src} target="_blank" rel="noreferrer" className="mt-1 block w-fit">
      {/* eslint-disable-next-line @next/next/no-img-element -- Next.js's optimiser would keep a copy on disk. */}
      <img
        {...source}
        alt={name}
        loading="lazy"
        className={type === "sticker" ? "size-28" : "max-h-72 max-w-full rounded-md"}
      />
    </a>
  );
}
