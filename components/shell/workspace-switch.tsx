"use client";

import { ChevronsUpDown, Plus } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useForm } from "react-hook-form";
import { api } from "@/components/api/client";
import { setFormErrors } from "@/components/api/forms";
import { useMe } from "@/components/api/me";
import { useApiMutation } from "@/components/api/use-api";
import { switchWorkspace } from "@/components/api/workspace";
import { Button } from "@/components/ui/button";
import { FormError } from "@/components/ui/callout";
import { Dialog, DialogCancel, DialogFooter } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import {
  Menu,
  MenuItem,
  MenuLabel,
  MenuRadioGroup,
  MenuRadioItem,
  MenuSeparator,
} from "@/components/ui/menu";

export function WorkspaceSwitch(): ReactNode {
  const { workspace, workspaces, role, parent, portal_ends_at } = useMe();
  const [creating, setCreating] = useState(false);
  // Owning a client does not count.
  const canCreate = workspaces.some(
    (joined) => joined.role === "owner" && !(parent && joined.id === workspace.id),
  );
  const current = (
    <span className="min-w-0 flex-1">
      <span className="block truncate font-medium">{workspace.name}</span>
      <span className="block text-xs text-muted capitalize">{role}</span>
    </span>
  );
  if (portal_ends_at) return <div className="flex shrink-0 px-2.5 py-1.5">{current}</div>;
  return (
    <>
      <Menu
        align="start"
        className="min-w-56"
        trigger={
          <button
            type="button"
            aria-label={`Workspace: ${workspace.name}`}
            className="flex shrink-0 items-center gap-2 rounded-md border border-white/10 px-2.5 py-1.5 text-left hover:bg-white/5"
          >
            {current}
            <ChevronsUpDown className="size-3.5 text-muted" />
          </button>
        }
      >
        <MenuLabel>Workspaces</MenuLabel>
        <MenuRadioGroup
          value={workspace.id}
          onValueChange={(id) => id !== workspace.id && switchWorkspace(id)}
        >
          {workspaces.map(({ id, name }) => (
            <MenuRadioItem key={id} value={id}>
              <span className="truncate">{name}</span>
            </MenuRadioItem>
          ))}
        </MenuRadioGroup>
        {canCreate && (
          <>
            <MenuSeparator />
            <MenuItem onSelect={() => setCreating(true)}>
              <Plus />
              New workspace
            </MenuItem>
          </>
        )}
      </Menu>
      <Dialog
        open={creating}
        onOpenChange={setCreating}
        size="sm"
        title="New workspace"
        description="A workspace has its own sources, endpoints, events and members, and sees nothing of another."
      >
        <WorkspaceForm />
      </Dialog>
    </>
  );
}

function WorkspaceForm(): ReactNode {
  const form = useForm({ defaultValues: { name: "" } });
  const { errors } = form.formState;
  const create = useApiMutation((values: { name: string }) => api.post("/v1/workspaces", { body: values }), {
    onSuccess: ({ id }) => switchWorkspace(id),
    onError: (error) => setFormErrors(form, error),
  });
  return (
    <form
      noValidate
      onSubmit={form.handleSubmit((values) => create.mutate(values))}
      className="flex flex-col gap-4"
    >
      <Field label="Name" error={errors.name?.message}>
        <Input autoComplete="off" {...form.register("name", { required: "Give the workspace a name." })} />
      </Field>
      <FormError message={errors.root?.message} />
      <DialogFooter>
        <DialogCancel />
        <Button type="submit" variant="primary" loading={create.isPending || create.isSuccess}>
          Create workspace
        </Button>
      </DialogFooter>
    </form>
  );
}
