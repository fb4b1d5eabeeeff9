"use client";

import { Send } from "lucide-react";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { ApiError } from "@/components/api/api-error";
import { api } from "@/components/api/client";
import { usePageForm, useSubmit } from "@/components/api/forms";
import { useCan } from "@/components/api/me";
import { useApiMutation, useInvalidate } from "@/components/api/use-api";
import { useEdit } from "@/components/api/use-edit";
import { Button } from "@/components/ui/button";
import { FormError } from "@/components/ui/callout";
import { Section } from "@/components/ui/card";
import { Field } from "@/components/ui/field";
import { formatDuration } from "@/components/ui/format";
import { Textarea } from "@/components/ui/input";
import type { Alert } from "@/lib/base/alerting/schemas";
import { SECOND } from "@/lib/base/clock";
import type { Status } from "@/lib/monitoring/alerts/schemas";
import { typedAddresses, type TypedAddress } from "./typed-addresses";

function reportTest({ mail }: Alert): void {
  if (mail?.last_error) toast.error(`The test email did not reach everyone: ${mail.last_error}`);
  else if (mail?.state === "saved")
    toast.warning("The test email was saved as a file, since mail is not set up.");
  else
    toast.success(
      `The test email ${mail?.state === "sent" ? "was sent" : "is on its way"}${mail?.recipients.length ? ` to ${mail.recipients.join(", ")}` : ""}.`,
    );
}

/** The API names an address by its place in the list, which is not what the person sees. */
function byLine(error: unknown, typed: TypedAddress[]): unknown {
  if (!(error instanceof ApiError)) return error;
  const fields = error.fields.map(({ path, message }) => {
    const entry = typed[Number(path.split(".")[1])];
    return { path, message: entry ? `Line ${entry.line}, “${entry.text}”: ${message}` : message };
  });
  return new ApiError(error.status, error.code, error.message, { fields });
}

export function AlertAddresses({ chosen, mail }: { chosen: string[]; mail: Status["mail"] }): ReactNode {
  const canConfigure = useCan("configure");
  const invalidate = useInvalidate();
  const form = usePageForm({ alert_emails: chosen.join("\n") });
  const { errors, isDirty, isSubmitting } = form.formState;
  const edit = useEdit<{ alert_emails?: string[] }>({ alert_emails: chosen }, {}, isDirty);
  const save = useSubmit(form, async (values) => {
    const typed = typedAddresses(values.alert_emails);
    await edit({ alert_emails: typed.map(({ text }) => text) }, (body) => api.patch("/v1/settings", { body }))
      .catch((error: unknown) => Promise.reject(byLine(error, typed)))
      .finally(() => invalidate("/v1/settings", "/v1/status"));
    form.reset(values);
    toast.success("Alert addresses saved.");
  });
  const test = useApiMutation(() => api.post("/v1/alerts/test"), {
    invalidates: ["/v1/alerts", "/v1/status"],
    onSuccess: reportTest,
  });
  const recipients = `Alerts now go to ${mail.recipients.join(", ") || (mail.to_parent ? "whoever runs this workspace for you" : "nobody")}.`;

  return (
    <form onSubmit={save}>
      <Section
        title="Email"
        description={`From ${mail.from}. The first about a trouble goes at once, and more of the same as one digest every ${formatDuration(mail.window_seconds * SECOND)}.`}
        footer={
          canConfigure && (
            <>
              <Button loading={test.isPending} disabled={isDirty} onClick={() => test.mutate()}>
                <Send />
                Send a test email
              </Button>
              <Button type="submit" variant="primary" loading={isSubmitting}>
                Save addresses
              </Button>
            </>
          )
        }
      >
        {canConfigure ? (
          <div className="max-w-xl space-y-3">
            <Field
              label="Alert addresses"
              hint={`Type or paste a list, or leave it empty for the workspace's owners. ${recipients}`}
              error={errors.alert_emails?.message}
            >
              <Textarea
                rows={3}
                spellCheck={false}
                autoCapitalize="none"
                placeholder="oncall@example.com"
                {...form.register("alert_emails")}
              />
            </Field>
            <FormError message={errors.root?.message} />
          </div>
        ) : (
          <p className="wrap-anywhere">{recipients}</p>
        )}
      </Section>
    </form>
  );
}
