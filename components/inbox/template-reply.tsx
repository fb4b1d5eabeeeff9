"use client";

import { SendHorizontal } from "lucide-react";
import { useState, type FormEvent, type KeyboardEvent, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Field } from "@/components/ui/field";
import { Input, Select } from "@/components/ui/input";
import { useNow } from "@/components/ui/time";
import type { Conversation } from "@/lib/inbox/schemas";
import type { Template } from "@/lib/inbox/sending/schemas";
import { templateWords } from "@/lib/log/messages/template-words";
import { canBeFilledIn, fieldsOf, filledIn, problemWith, type Values } from "./template-fields";
import { TemplateView, useTemplates } from "./template-view";
import { useTemplateDraft } from "./use-drafts";
import type { Sender } from "./use-send";

const labelOf = ({ name, language }: Template): string => `${name} (${language})`;

interface TemplateReplyProps {
  conversation: Conversation;
  sender: Sender;
  isWindowOpen: boolean;
}

export function TemplateReply({ conversation, sender, isWindowOpen }: TemplateReplyProps): ReactNode {
  const query = useTemplates(conversation.phone_number_id);
  const [draft, setDraft] = useTemplateDraft(conversation.id);
  const { chosen = "", values = {} } = draft ?? {};
  const templates = query.data?.data;
  const template = templates?.find((each) => labelOf(each) === chosen);
  const title = isWindowOpen ? undefined : "Only a template can be sent now";

  /** Sending what may already have gone out takes a press of the button. */
  function holdEnter(event: KeyboardEvent): void {
    if (event.key === "Enter" && sender.failure?.mayHaveSent && !(event.target instanceof HTMLButtonElement))
      event.preventDefault();
  }

  if (query.error && !templates) {
    const retry = (
      <Button size="sm" onClick={() => query.refetch()}>
        Try again
      </Button>
    );
    return (
      <Callout tone="warning" title={title} action={retry}>
        The templates could not be loaded. {query.error.message}
      </Callout>
    );
  }
  if (templates?.length === 0) {
    return (
      <Callout title={title}>This account has no approved template. Make one in WhatsApp Manager.</Callout>
    );
  }
  return (
    <div className="space-y-3" onKeyDown={holdEnter}>
      <Field
        label="Template"
        hint={
          !isWindowOpen &&
          "The contact has not written in 24 hours, so Meta delivers only an approved template."
        }
        error={
          templates && chosen && !template ? `${chosen} is no longer approved. Choose another.` : undefined
        }
      >
        <Select
          value={template ? chosen : ""}
          disabled={!templates}
          onChange={(event) => setDraft({ chosen: event.target.value, values })}
        >
          <option value="">{templates ? "Choose a template" : "Loading…"}</option>
          {templates?.map((each) => (
            <option key={labelOf(each)}>{labelOf(each)}</option>
          ))}
        </Select>
      </Field>
      {template && (
        <TemplateForm
          key={chosen}
          template={template}
          values={values[chosen] ?? {}}
          onChange={(next) => setDraft({ chosen, values: { ...values, [chosen]: next } })}
          onSent={() => setDraft(undefined)}
          sender={sender}
        />
      )}
    </div>
  );
}

interface TemplateFormProps {
  template: Template;
  values: Values;
  onChange: (values: Values) => void;
  onSent: () => void;
  sender: Sender;
}

function TemplateForm({ template, values, onChange, onSent, sender }: TemplateFormProps): ReactNode {
  const [wasTried, setWasTried] = useState(false);
  const now = useNow();
  if (!canBeFilledIn(template))
    return (
      <Callout>
        This template takes something that the console cannot choose, such as products. Send it through the
        API.
      </Callout>
    );

  const fields = fieldsOf(template).map((field) => ({ ...field, problem: problemWith(field, values, now) }));
  const content = filledIn(template, values);

  function submit(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    setWasTried(true);
    const faulty = fields.findIndex(({ problem }) => problem);
    if (faulty === -1) sender.send({ type: "template", template: content }, onSent);
    else event.currentTarget.querySelectorAll("input")[faulty]?.focus();
  }

  return (
    <form noValidate onSubmit={submit} className="space-y-3">
      <div className="grid gap-3 empty:hidden sm:grid-cols-2">
        {fields.map(({ key, label, kind, problem }) => (
          <Field key={key} label={label} error={wasTried ? problem : undefined}>
            <Input
              required
              type={kind === "time" ? "datetime-local" : "text"}
              value={values[key] ?? ""}
              onChange={(event) => onChange({ ...values, [key]: event.target.value })}
            />
          </Field>
        ))}
      </div>
      <div className="flex flex-wrap items-end justify-end gap-2">
        <div className="min-w-0 flex-1 basis-56 rounded-lg bg-sunken px-3 py-1.5 wrap-anywhere">
          <TemplateView words={templateWords(template, content)} phoneNumberId={null} />
        </div>
        <Button type="submit" variant="primary" loading={sender.isPending}>
          <SendHorizontal />
          {sender.failure?.mayHaveSent ? "Send anyway" : "Send template"}
        </Button>
      </div>
    </form>
  );
}
