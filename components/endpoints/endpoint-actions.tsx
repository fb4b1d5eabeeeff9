"use client";

import { Ellipsis, KeyRound, Pause, Pencil, Play, Send, Trash2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import { toast } from "sonner";
import { api } from "@/components/api/client";
import { useApiMutation } from "@/components/api/use-api";
import { endpointName } from "@/components/shared/endpoints";
import { Button } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { formatCount } from "@/components/ui/format";
import { useNavigate } from "@/components/ui/link";
import { Menu, MenuItem, MenuSeparator } from "@/components/ui/menu";
import type { Endpoint } from "@/lib/delivery/endpoints/schemas";
import { EditEndpointDialog } from "./edit-endpoint-dialog";
import { RotateSecretDialog } from "./rotate-secret-dialog";
import { TestSendDialog } from "./test-send-dialog";

type Action = "test" | "edit" | "rotate" | "delete";

/** The answer to a deletion names no task, so it is looked for. Tasks that cannot be read are not taken for over. */
async function confirmDeletion(endpointId: string): Promise<void> {
  const tasks = await api
    .get("/v1/tasks", { query: { unfinished: true, limit: 200 } })
    .catch(() => undefined);
  const isOver = tasks?.data.every(
    ({ kind, subject_id }) => kind !== "delete_endpoint" || subject_id !== endpointId,
  );
  if (isOver) toast.success("The endpoint is deleted");
  else
    toast.success("The endpoint is deleted", {
      description:
        "Nothing more is sent to it. Its unfinished deliveries read Pending or Retrying until they are cancelled. The Overview shows the progress.",
      duration: 10_000,
    });
}

export function EndpointActions({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const navigate = useNavigate();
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
    void confirmDeletion(endpoint.id);
    navigate("/endpoints", "replace");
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
            ? `Nothing more is sent to it, and its ${formatCount(endpoint.backlog.size, "unfinished delivery is", "unfinished deliveries are")} then cancelled in the background.`
            : "It gets no more events."
        }${endpoint.for_clients ? " Every client's unfinished deliveries to it are cancelled too." : ""} This cannot be undone. To stop it only for a while, pause it instead.`}
        confirmLabel="Delete endpoint"
        onConfirm={remove}
      />
    </>
  );
}
