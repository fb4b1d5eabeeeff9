"use client";

import type { ReactNode } from "react";
import { Controller, useForm } from "react-hook-form";
import { toast } from "sonner";
import { api } from "@/components/api/client";
import { useSubmit } from "@/components/api/forms";
import { useMe } from "@/components/api/me";
import { Button } from "@/components/ui/button";
import { FormError } from "@/components/ui/callout";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Dialog, DialogCancel, DialogFooter } from "@/components/ui/dialog";
import { Field, FieldGroup } from "@/components/ui/field";
import { formatCount, formatTime } from "@/components/ui/format";
import { useShownOnce } from "@/components/ui/held-secrets";
import { Select } from "@/components/ui/input";
import { RadioCards } from "@/components/ui/radio-cards";
import { ShownOnce } from "@/components/ui/shown-once";
import type { CreatePortalLinkInput, PortalLink } from "@/lib/access/clients/schemas";
import { DAY, HOUR, SECOND } from "@/lib/base/clock";
import type { ClientDialogProps } from "./client-form";

const ROLES = [
  { value: "viewer", label: "Viewer", hint: "Reads events, deliveries and conversations." },
  { value: "operator", label: "Operator", hint: "Also replies, manages endpoints and replays." },
] as const;

const LIFETIMES = { "1 hour": HOUR, "1 day": DAY, "7 days": 7 * DAY, "30 days": 30 * DAY };

export function PortalLinkDialog({ client, onClose }: ClientDialogProps): ReactNode {
  const [link, setLink] = useShownOnce<PortalLink>("portal link", ({ url }) => url);
  const { workspace } = useMe();
  function forget(): void {
    setLink(undefined);
    onClose();
  }
  return (
    <Dialog
      open
      onOpenChange={onClose}
      dismissible={!link}
      title={`A portal link for ${client.name}`}
      description={`It works once, and lets its holder into this client alone for 8 hours, with no account. It names you as “${workspace.name}”.`}
    >
      {link ? (
        <>
          <ShownOnce value={link.url} label="link">
            Hand it to one person, who must use it by {formatTime(link.expires_at, "minute")}.
          </ShownOnce>
          <DialogFooter>
            <Button variant="primary" onClick={forget}>
              I have copied the link
            </Button>
          </DialogFooter>
        </>
      ) : (
        <LinkForm clientId={client.id} onMade={setLink} />
      )}
    </Dialog>
  );
}

function LinkForm({ clientId, onMade }: { clientId: string; onMade: (link: PortalLink) => void }): ReactNode {
  const form = useForm<CreatePortalLinkInput>({
    defaultValues: { role: "viewer", expires_in: HOUR / SECOND },
  });
  const { errors, isSubmitting } = form.formState;
  const submit = useSubmit(form, async (body) =>
    onMade(await api.post("/v1/clients/{id}/portal-links", { path: { id: clientId }, body })),
  );
  return (
    <form noValidate onSubmit={submit} className="flex flex-col gap-4">
      <FieldGroup label="Role">
        <Controller
          control={form.control}
          name="role"
          render={({ field }) => (
            <RadioCards
              label="Role"
              value={field.value}
              onChange={field.onChange}
              options={ROLES}
              className="sm:grid-cols-2"
            />
          )}
        />
      </FieldGroup>
      <Field label="Must be used within" error={errors.expires_in?.message}>
        <Select {...form.register("expires_in", { valueAsNumber: true })}>
          {Object.entries(LIFETIMES).map(([label, length]) => (
            <option key={label} value={length / SECOND}>
              {label}
            </option>
          ))}
        </Select>
      </Field>
      <FormError message={errors.root?.message} />
      <DialogFooter>
        <DialogCancel />
        <Button type="submit" variant="primary" loading={isSubmitting}>
          Make link
        </Button>
      </DialogFooter>
    </form>
  );
}

export function EndPortalAccessDialog({ client: { id, name }, onClose }: ClientDialogProps): ReactNode {
  async function revoke(): Promise<void> {
    const { links_revoked, visits_ended } = await api.delete("/v1/clients/{id}/portal-links", {
      path: { id },
    });
    toast.success(
      `${formatCount(links_revoked, "unused link")} revoked, and ${formatCount(visits_ended, "visit")} ended`,
    );
  }
  return (
    <ConfirmDialog
      open
      danger
      onOpenChange={onClose}
      title={`Revoke the portal links of ${name}?`}
      description="Its unused links stop working, and whoever came in through one is signed out. Its members and API keys are not affected."
      confirmLabel="Revoke links"
      onConfirm={revoke}
    />
  );
}
