"use client";

import { Ellipsis, KeyRound, Pause, Pencil, Play, Send, Trash2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState, type ReactNode } from "react";
import { toast } from "sonner";
import { api } from "@/components/api/client";
import { useApiMutation } from "@/components/api/use-api";
import { endpointName } from "@/components/shared/endpoints";
import { Button } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { formatCount } from "@/components/ui/format";
import { Menu, MenuItem, MenuSeparator } from "@/components/ui/menu";
import type { Endpoint } from "@/lib/delivery/endpoints/schemas";
import { EditEndpointDialog } from "./edit-endpoint-dialog";
import { RotateSecretDialog } from "./rotate-secret-dialog";
import { TestSendDialog } from "./test-send-dialog";

type Action = "test" | "edit" | "rotate" | "delete";

export function EndpointActions({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const router = useRouter();
  const [action, setAction] = useState<Action>();
  const dialog = (name: Action) => ({ open: action === name, onOpenChange: () => setAction(undefined) });
  const path = { id: endpoint.id };
  const isPaused = endpoint.status === "disabled";
  const toggle = useApiMutation(
    () => api.patch("/v1/webhooks/{id}", { path, body: { status: isPaused ? "active" : "disabled" } }),
    {
      invalidates: ["/v1/webhooks", "/v1/webhook-deliveries"],
    },
  );

  async function remove(): Promise<void> {
    await api.delete("/v1/webhooks/{id}", { path });
    toast.success("The endpoint is deleted");
    router.replace("/endpoints");
  }

  return (
    <>
      <Button onClick={() => setAction("test")}>
        <Send />
        Send test
      </Button>
      <Button
        variant={isPaused ? "primary" : "secondary"}
        loading={toggle.isPending}
        onClick={() => toggle.mutate()}
      >
        {isPaused ? <Play /> : <Pause />}
        {isPaused ? "Resume" : "Pause"}
      </Button>
      <Button onClick={() => setAction("edit")}>
        <Pencil />
        Edit
      </Button>
      <Menu
        trigger={
          <Button size="icon" aria-label="More actions">
            <Ellipsis />
          </Button>
        }
      >
        <MenuItem onSelect={() => setAction("rotate")}>
          <KeyRound />
          Rotate secret
        </MenuItem>
        <MenuSeparator />
        <MenuItem danger onSelect={() => setAction("delete")}>
          <Trash2 />
          Delete endpoint
        </MenuItem>
      </Menu>
      <TestSendDialog endpoint={endpoint} {...dialog("test")} />
      <EditEndpointDialog endpoint={endpoint} {...dialog("edit")} />
      <RotateSecretDialog endpoint={endpoint} {...dialog("rotate")} />
      <ConfirmDialog
        {...dialog("delete")}
        danger
        title={`Delete ${endpointName(endpoint)}?`}
        description={`${
          endpoint.backlog.size > 0
            ? `This cancels ${formatCount(endpoint.backlog.size, "unfinished delivery", "unfinished deliveries")}.`
            : "It gets no more events."
        } This cannot be undone. To stop it for a while and lose nothing, pause it instead.`}
        confirmLabel="Delete endpoint"
        onConfirm={remove}
      />
    </>
  );
}
