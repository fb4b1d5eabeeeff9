"use client";

import { useState, type ReactNode } from "react";
import { api } from "@/components/api/client";
import { dropDrafts } from "@/components/api/drafts";
import { useCan, useMe } from "@/components/api/me";
import { enterConsole, switchWorkspace } from "@/components/api/workspace";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/card";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { CopyId } from "@/components/ui/copy";
import { DataTable, type Column } from "@/components/ui/data-table";
import { Description, DescriptionList } from "@/components/ui/description-list";
import type { Me } from "@/lib/access/account/schemas";
import { LostAlerts, LostInvitations } from "./departure";
import { NameForm } from "./name-form";

type Joined = Me["workspaces"][number];

const COLUMNS: Column<Joined>[] = [
  { header: "Name", grow: true, className: "font-medium", cell: ({ name }) => name },
  { header: "Your role", className: "capitalize", cell: ({ role }) => role },
  { header: "Actions", hideHeader: true, align: "right", cell: (joined) => <Switch to={joined} /> },
];

export function WorkspacePage(): ReactNode {
  const { user, role, workspace, workspaces, parent } = useMe();
  const isMember = workspaces.some(({ id }) => id === workspace.id);
  const canRename = useCan("configure");
  const [leaving, setLeaving] = useState(false);
  async function leave(): Promise<void> {
    await api.delete("/v1/me/membership");
    dropDrafts(workspace.id);
    enterConsole();
  }
  return (
    <>
      <Section
        title="This workspace"
        description={
          parent
            ? `It is a client of ${parent.name}, whose sources feed it. It has its own endpoints, events and members.`
            : "It has its own sources, endpoints, events and members, and sees nothing of another."
        }
        actions={isMember && <Button onClick={() => setLeaving(true)}>Leave</Button>}
      >
        <div className="flex flex-col gap-4">
          {canRename && <NameForm label="Workspace name" path="/v1/workspace" name={workspace.name} />}
          <DescriptionList>
            {!canRename && <Description term="Name">{workspace.name}</Description>}
            <Description term="Id">
              <CopyId value={workspace.id} />
            </Description>
          </DescriptionList>
        </div>
      </Section>
      <Section flush title="Your workspaces">
        <DataTable label="Your workspaces" columns={COLUMNS} rows={workspaces} rowId={({ id }) => id} />
      </Section>
      <ConfirmDialog
        danger
        open={leaving}
        onOpenChange={setLeaving}
        title={`Leave ${workspace.name}?`}
        description="You will need a new invitation to come back."
        confirmLabel="Leave workspace"
        onConfirm={leave}
      >
        {role === "owner" && <LostInvitations email={user.email} />}
        <LostAlerts email={user.email} />
      </ConfirmDialog>
    </>
  );
}

function Switch({ to: { id, name } }: { to: Joined }): ReactNode {
  if (useMe().workspace.id === id) return <Badge tone="accent">Open now</Badge>;
  return (
    <Button size="sm" aria-label={`Switch to ${name}`} onClick={() => switchWorkspace(id)}>
      Switch
    </Button>
  );
}
