import { api } from "@/components/api/client";
import { useDraft } from "@/components/api/drafts";
import { useInvalidate } from "@/components/api/use-api";
import { useEdit } from "@/components/api/use-edit";
import type { Endpoint } from "@/lib/delivery/endpoints/schemas";
import { textsOf, type Code, type Texts } from "./read-code";

interface Draft {
  texts: Texts;
  /** What was saved when typing began. It is kept with the text, so that a conflict is found after a reload too. */
  base: Code;
}

export interface CodeDraft extends Draft {
  isDirty: boolean;
  write: (name: keyof Code, text: string) => void;
  discard: () => void;
  save: (code: Code) => Promise<void>;
}

/** The endpoint's filter and transform, which follow the server until something is typed. */
export function useCodeDraft({ id, filter, transform }: Endpoint): CodeDraft {
  const [stored, store] = useDraft(`code:${id}`);
  const saved = { filter, transform };
  const { texts, base }: Draft = stored ? JSON.parse(stored) : { texts: textsOf(saved), base: saved };
  const isDirty = stored !== "";
  const edit = useEdit(base, base, isDirty);
  const invalidate = useInvalidate();

  return {
    texts,
    base,
    isDirty,
    write(name, text) {
      const next = { ...texts, [name]: text };
      const isAsBefore = JSON.stringify(next) === JSON.stringify(textsOf(base));
      store(isAsBefore ? "" : JSON.stringify({ texts: next, base }));
    },
    discard: () => store(""),
    async save(code) {
      try {
        await edit(code, (body) => api.patch("/v1/webhooks/{id}", { path: { id }, body }));
      } finally {
        await invalidate("/v1/webhooks", "/v1/webhook-deliveries");
      }
      // One who left the page meanwhile may have come back and typed on.
      store((current) => (current === stored ? "" : current));
    },
  };
}
