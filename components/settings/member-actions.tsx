"use client";

import { Ellipsis } from "lucide-react";
import { useState, type ReactNode } from "react";
import { api } from "@/components/api/client";
import { useMe } from "@/components/api/me";
import { useInvalidate } from "@/components/api/use-api";
import { useEdit } from "@/components/api/use-edit";
import { Button } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Menu, MenuItem } from "@/components/ui/menu";
import { RadioCards } from "@/components/ui/radio-cards";
import type { Member } from "@/lib/access/members/schemas";
import { LostAlerts, LostInvitations } from "./departure";

export const ROLE_OPTIONS = [
  { value: "viewer", label: "Viewer", hint: "Sees events, deliveries and messages, and changes nothing." },
  { value: "operator", label: "Operator", hint: "Also manages sources and endpoints, and replays." },
  { value: "owner", label: "Owner", hint: "Also manages settings, API keys and members." },
] as const;

export function MemberActions({ member }: { member: Member }): ReactNode {
  const { id, email } = member;
  const isSelf = useMe().user.id === id;
  const invalidate = useInvalidate();
  const [asking, setAsking] = useState<"role" | "removal">();
  const reload = (): Promise<void> => invalidate("/v1/me", "/v1/members", "/v1/invitations", "/v1/settings");
  return (
    <>
      <Menu
        trigger={
          <Button variant="ghost" size="icon-sm" aria-label={`Manage ${email}`}>
            <Ellipsis />
          </Button>
        }
      >
        <MenuItem onSelect={() => setAsking("role")}>Change role</MenuItem>
        {!isSelf && <MenuItem onSelect={() => setAsking("removal")}>Remove</MenuItem>}
      </Menu>
      {asking === "role" && (
        <RoleDialog member={member} onClose={() => setAsking(undefined)} reload={reload} />
      )}
      <ConfirmDialog
        danger
        open={asking === "removal"}
        onOpenChange={() => setAsking(undefined)}
        title={`Remove ${email}?`}
        description="Their access ends at once. API keys that they made keep working until you revoke them."
        confirmLabel="Remove member"
        onConfirm={() => api.delete("/v1/members/{id}", { path: { id } }).then(reload)}
      >
        <LostInvitations email={email} />
        <LostAlerts email={email} />
      </ConfirmDialog>
    </>
  );
}

interface RoleDialogProps {
  member: Member;
  onClose: () => void;
  reload: () => Promise<void>;
}

function RoleDialog({ member, onClose, reload }: RoleDialogProps): ReactNode {
  const { id, email } = member;
  const isSelf = useMe().user.id === id;
  const [role, setRole] = useState(member.role);
  const edit = useEdit<{ role?: Member["role"] }>(member, {});
  const save = (): Promise<unknown> =>
    edit({ role }, ({ expected }) =>
      api.patch("/v1/members/{id}", { path: { id }, body: { role, expected } }),
    ).finally(reload);
  return (
    <ConfirmDialog
      open
      onOpenChange={onClose}
      title={`Role of ${email}`}
      description={isSelf && "If you step down, only another owner can make you one again."}
      confirmLabel="Change role"
      onConfirm={save}
    >
      <RadioCards label="Role" value={role} onChange={setRole} options={ROLE_OPTIONS} />
      {role !== "owner" && <LostInvitations email={email} />}
    </ConfirmDialog>
  );
}
