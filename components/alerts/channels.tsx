"use client";

import { Ellipsis, Pencil, Plus, Send, Trash2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import { toast } from "sonner";
import { api } from "@/components/api/client";
import { useCan } from "@/components/api/me";
import { useApiMutation, useApiQuery, useInvalidate } from "@/components/api/use-api";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/card";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Dialog, useAddDialog } from "@/components/ui/dialog";
import { formatCount } from "@/components/ui/format";
import { Menu, MenuItem } from "@/components/ui/menu";
import { QueryState } from "@/components/ui/states";
import { RelativeTime } from "@/components/ui/time";
import { channelName, TYPE_NAMES, type Channel } from "@/lib/monitoring/channels/schemas";
import { AddChannelDialog, ChannelForm } from "./channel-form";

export function Channels(): ReactNode {
  const canConfigure = useCan("configure");
  const adding = useAddDialog();
  const query = useApiQuery("/v1/alert-channels", {}, { refetchInterval: 3000 });
  return (
    <Section
      flush
      title="Channels"
      description="Each is told when an alert opens and when it is resolved."
      actions={
        canConfigure && (
          <Button variant="primary" onClick={() => adding.onOpenChange(true)}>
            <Plus />
            Add channel
          </Button>
        )
      }
    >
      <QueryState query={query}>
        {({ data }) =>
          data.length > 0 ? (
            <ul className="divide-y">
              {data.map((channel) => (
                <ChannelRow key={channel.id} channel={channel}>
                  {canConfigure && <ChannelActions channel={channel} />}
                </ChannelRow>
              ))}
            </ul>
          ) : (
            <p className="p-4 text-muted">
              No channels yet. Add Slack, Discord, Mattermost, PagerDuty or a webhook of your own.
            </p>
          )
        }
      </QueryState>
      {canConfigure && <AddChannelDialog {...adding} />}
    </Section>
  );
}

function ChannelRow({ channel, children }: { channel: Channel; children: ReactNode }): ReactNode {
  const { type, name, host, kinds, status, waiting, last_sent_at: lastSentAt } = channel;
  return (
    <li className="flex flex-wrap items-center gap-x-6 gap-y-2 px-4 py-3">
      <div className="min-w-0 flex-1 basis-72 space-y-0.5 wrap-anywhere">
        <p className="flex flex-wrap items-center gap-2 font-semibold">
          {channelName(channel)}
          <Badge dot tone={status === "failing" ? "danger" : lastSentAt ? "success" : "neutral"}>
            {status === "failing" ? "Failing" : lastSentAt ? "Working" : "Not tried yet"}
          </Badge>
        </p>
        <p className="text-muted">
          {name && `${TYPE_NAMES[type]} at ${host} · `}
          {kinds ? formatCount(kinds.length, "kind of alert", "kinds of alert") : "Every alert"}
          {lastSentAt && (
            <>
              {" · Last reached "}
              <RelativeTime value={lastSentAt} />
            </>
          )}
          {waiting > 0 && ` · ${formatCount(waiting, "message waits", "messages wait")}`}
        </p>
        {channel.last_error && <p className="text-danger">{channel.last_error}</p>}
      </div>
      {children}
    </li>
  );
}

function ChannelActions({ channel }: { channel: Channel }): ReactNode {
  const [action, setAction] = useState<"edit" | "delete">();
  const close = (): void => setAction(undefined);
  const invalidate = useInvalidate();
  const name = channelName(channel);
  const path = { id: channel.id };
  const test = useApiMutation(() => api.post("/v1/alert-channels/{id}/test", { path }), {
    invalidates: ["/v1/alert-channels"],
    onSuccess: ({ succeeded, explanation }) =>
      succeeded ? toast.success(`The test reached ${name}.`) : toast.error(`The test failed. ${explanation}`),
  });
  return (
    <div className="flex gap-2">
      <Button size="sm" loading={test.isPending} onClick={() => test.mutate()}>
        <Send />
        Send a test
      </Button>
      <Button size="sm" onClick={() => setAction("edit")}>
        <Pencil />
        Edit
      </Button>
      <Menu
        trigger={
          <Button size="icon-sm" aria-label="More actions">
            <Ellipsis />
          </Button>
        }
      >
        <MenuItem danger onSelect={() => setAction("delete")}>
          <Trash2 />
          Delete channel
        </MenuItem>
      </Menu>
      <Dialog title="Edit the channel" open={action === "edit"} onOpenChange={close}>
        <ChannelForm channel={channel} onSaved={close} />
      </Dialog>
      <ConfirmDialog
        danger
        open={action === "delete"}
        onOpenChange={close}
        title={`Delete ${name}?`}
        description="Nothing more is sent to it. An incident that is open there stays open until you resolve it there."
        confirmLabel="Delete channel"
        onConfirm={() =>
          api.delete("/v1/alert-channels/{id}", { path }).then(() => invalidate("/v1/alert-channels"))
        }
      />
    </div>
  );
}
