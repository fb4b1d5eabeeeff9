"use client";

import { useState, type ReactNode } from "react";
import { Controller, useForm } from "react-hook-form";
import { api } from "@/components/api/client";
import { useSubmit } from "@/components/api/forms";
import { useApiMutation, useApiQuery, useCursorList, useInvalidate } from "@/components/api/use-api";
import { MailBadge } from "@/components/shared/mail-badge";
import { Button } from "@/components/ui/button";
import { Callout, FormError } from "@/components/ui/callout";
import { Section } from "@/components/ui/card";
import { DataTable, type Column } from "@/components/ui/data-table";
import { Dialog, DialogCancel, DialogFooter, type DialogProps } from "@/components/ui/dialog";
import { Field, FieldGroup } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { Pager } from "@/components/ui/paged-list";
import { RadioCards } from "@/components/ui/radio-cards";
import { ShownOnce } from "@/components/ui/shown-once";
import { QueryState } from "@/components/ui/states";
import { RelativeTime } from "@/components/ui/time";
import type { Invitation, InviteInput, NewInvitation } from "@/lib/access/invitations/schemas";
import { ROLE_OPTIONS } from "./member-actions";

export function InviteDialog(dialog: Pick<DialogProps, "open" | "onOpenChange">): ReactNode {
  return (
    <Dialog {...dialog} title="Invite someone" description="They get a link that works once, for 7 days.">
      <InviteForm />
    </Dialog>
  );
}

/** Follows the outbox, since the mail server answers only after the invitation is made. */
function MailOutcome({ invitation: { id, email } }: { invitation: Invitation }): ReactNode {
  const { data } = useApiQuery("/v1/invitations", { query: { limit: 20 } }, { refetchInterval: 1000 });
  const mail = data?.data.find((invitation) => invitation.id === id)?.mail;
  if (mail?.last_error) {
    return (
      <Callout tone="danger" title={`The email has not reached ${email}`}>
        <code className="inline-code">{mail.last_error}</code>{" "}
        {mail.state === "waiting" ? "Postern keeps trying. Meanwhile," : "Check the address, or"} pass the
        link on yourself.
      </Callout>
    );
  }
  if (mail?.state === "saved")
    return <Callout tone="warning">This server sends no mail, so pass the link on yourself.</Callout>;
  if (mail?.state === "sent")
    return <Callout tone="success">The mail server has taken the email to {email}.</Callout>;
  return <Callout>Sending the email to {email}…</Callout>;
}

function InviteForm(): ReactNode {
  const invalidate = useInvalidate();
  const [invitation, setInvitation] = useState<NewInvitation>();
  const form = useForm<InviteInput>({ defaultValues: { email: "", role: "viewer" } });
  const { errors, isSubmitting } = form.formState;
  const submit = useSubmit(form, async (values) => {
    setInvitation(await api.post("/v1/invitations", { body: values }));
    await invalidate("/v1/invitations");
  });

  if (invitation) {
    return (
      <>
        <ShownOnce value={invitation.url} label="link">
          Whoever has it can join as {invitation.email}.
        </ShownOnce>
        <div role="status">
          <MailOutcome invitation={invitation} />
        </div>
        <DialogFooter>
          <DialogCancel>Done</DialogCancel>
        </DialogFooter>
      </>
    );
  }
  return (
    <form noValidate onSubmit={submit} className="flex flex-col gap-4">
      <Field label="Email" error={errors.email?.message}>
        <Input type="email" autoComplete="off" {...form.register("email")} />
      </Field>
      <FieldGroup label="Role">
        <Controller
          control={form.control}
          name="role"
          render={({ field }) => (
            <RadioCards label="Role" value={field.value} onChange={field.onChange} options={ROLE_OPTIONS} />
          )}
        />
      </FieldGroup>
      <FormError message={errors.root?.message} />
      <DialogFooter>
        <DialogCancel />
        <Button type="submit" variant="primary" loading={isSubmitting}>
          Send invitation
        </Button>
      </DialogFooter>
    </form>
  );
}

const COLUMNS: Column<Invitation>[] = [
  { header: "Email", grow: true, cell: ({ email }) => email },
  { header: "Mail", cell: ({ mail }) => mail && <MailBadge mail={mail} /> },
  { header: "Role", hideBelow: "sm", className: "capitalize", cell: ({ role }) => role },
  {
    header: "Invited by",
    hideBelow: "md",
    className: "max-w-56 truncate text-muted",
    cell: ({ invited_by }) => invited_by,
  },
  { header: "Expires", hideBelow: "sm", cell: ({ expires_at }) => <RelativeTime value={expires_at} /> },
  {
    header: "Actions",
    hideHeader: true,
    align: "right",
    cell: (invitation) => <Withdraw invitation={invitation} />,
  },
];

export function OpenInvitations(): ReactNode {
  const { query, items, paging } = useCursorList("/v1/invitations", {}, { refetchInterval: 3000 });
  return (
    <Section flush title="Open invitations" description="To send a new link, invite the address again.">
      <QueryState query={query}>
        {() =>
          items.length > 0 ? (
            <DataTable label="Open invitations" columns={COLUMNS} rows={items} rowId={({ id }) => id} />
          ) : (
            <p className="p-4 text-muted">No invitation is waiting for an answer.</p>
          )
        }
      </QueryState>
      <Pager paging={paging} />
    </Section>
  );
}

function Withdraw({ invitation: { id, email } }: { invitation: Invitation }): ReactNode {
  const withdraw = useApiMutation(() => api.delete("/v1/invitations/{id}", { path: { id } }), {
    invalidates: ["/v1/invitations"],
  });
  return (
    <Button
      size="sm"
      aria-label={`Withdraw the invitation of ${email}`}
      loading={withdraw.isPending}
      onClick={() => withdraw.mutate()}
    >
      Withdraw
    </Button>
  );
}
