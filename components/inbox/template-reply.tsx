"use client";

import { SendHorizontal } from "lucide-react";
import { useState, type FormEvent, type KeyboardEvent, type ReactNode } from "react";
import { useApiQuery } from "@/components/api/use-api";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Field } from "@/components/ui/field";
import { Input, Select } from "@/components/ui/input";
import type { Conversation } from "@/lib/inbox/schemas";
import type { Template } from "@/lib/inbox/sending/schemas";
import { fieldsOf, filledIn, previewOf, type Values } from "./template-fields";
import type { Sender } from "./use-send";

const labelOf = ({ name, language }: Template): string => `${name} (${language})`;

export function TemplateReply({
  conversation,
  sender,
}: {
  conversation: Conversation;
  sender: Sender;
}): ReactNode {
  // Meta allows few management calls an hour.
  const query = useApiQuery(
    "/v1/templates",
    { query: { phone_number_id: conversation.phone_number_id ?? "" } },
    { staleTime: 5 * 60_000, retry: false },
  );
  const [chosen, choose] = useState("");
  const [values, setValues] = useState<Values>({});
  const templates = query.data?.data;
  const template = templates?.find((each) => labelOf(each) === chosen);

  function submit(event: FormEvent): void {
    event.preventDefault();
    if (template) sender.send({ type: "template", template: filledIn(template, values) }, () => choose(""));
  }

  /** Sending what may already have gone out takes a press of the button. */
  function holdEnter(event: KeyboardEvent): void {
    if (event.key === "Enter" && sender.mayHaveSent) event.preventDefault();
  }

  if (query.error && !templates) {
    const retry = (
      <Button size="sm" onClick={() => query.refetch()}>
        Try again
      </Button>
    );
    return (
      <Callout
        tone="warning"
        title="Only a template can be sent now, and they could not be loaded"
        action={retry}
      >
        {query.error.message}
      </Callout>
    );
  }
  if (templates?.length === 0) {
    return (
      <Callout title="Only a template can be sent now">
        This account has no approved one. Make one in WhatsApp Manager, or wait for the contact to write.
      </Callout>
    );
  }
  return (
    <form onSubmit={submit} className="space-y-3">
      <Field
        label="Template"
        hint="The contact has not written in 24 hours, so Meta delivers only an approved template."
      >
        <Select
          value={chosen}
          disabled={!templates}
          onKeyDown={holdEnter}
          onChange={(event) => {
            choose(event.target.value);
            setValues({});
          }}
        >
          <option value="">{templates ? "Choose a template" : "Loading…"}</option>
          {templates?.map((each) => (
            <option key={labelOf(each)}>{labelOf(each)}</option>
          ))}
        </Select>
      </Field>
      {template && (
        <>
          <div className="grid gap-3 empty:hidden sm:grid-cols-2">
            {fieldsOf(template).map(({ key, label }) => (
              <Field key={key} label={label}>
                <Input
                  required
                  onKeyDown={holdEnter}
                  value={values[key] ?? ""}
                  onChange={(event) => setValues({ ...values, [key]: event.target.value })}
                />
              </Field>
            ))}
          </div>
          <div className="flex items-end gap-2">
            <p
              dir="auto"
              className="min-w-0 flex-1 rounded-lg bg-sunken px-3 py-1.5 wrap-anywhere whitespace-pre-wrap"
            >
              {previewOf(template, values)}
            </p>
            <Button type="submit" variant="primary" loading={sender.isPending}>
              <SendHorizontal />
              {sender.mayHaveSent ? "Send anyway" : "Send"}
            </Button>
          </div>
        </>
      )}
    </form>
  );
}
