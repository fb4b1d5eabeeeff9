"use client";

import { UserPlus } from "lucide-react";
import type { ReactNode } from "react";
import { useCan, useMe } from "@/components/api/me";
import { useCursorList } from "@/components/api/use-api";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/card";
import { DataTable, type Column } from "@/components/ui/data-table";
import { useAddDialog } from "@/components/ui/dialog";
import { Pager } from "@/components/ui/paged-list";
import { QueryState } from "@/components/ui/states";
import { RelativeTime } from "@/components/ui/time";
import type { Member } from "@/lib/access/members/schemas";
import { InviteDialog, OpenInvitations } from "./invitations";
import { MemberActions } from "./member-actions";

const COLUMNS: Column<Member>[] = [
  { header: "Person", grow: true, cell: (member) => <Person member={member} /> },
  { header: "Role", className: "capitalize", cell: ({ role }) => role },
  { header: "Joined", hideBelow: "sm", cell: ({ joined_at }) => <RelativeTime value={joined_at} /> },
];

const OWNERS_COLUMNS: Column<Member>[] = [
  ...COLUMNS,
  {
    header: "Actions",
    hideHeader: true,
    align: "right",
    cell: (member) => <MemberActions member={member} />,
  },
];

export function MembersPage(): ReactNode {
  const isOwner = useCan("own");
  const { query, items, paging } = useCursorList("/v1/members");
  const inviting = useAddDialog();
  const { parent } = useMe();
  return (
    <>
      <Section
        flush
        title="Members"
        description="Viewers read. Operators also manage endpoints and replay. Owners can do everything."
        actions={
          isOwner && (
            <Button variant="primary" onClick={() => inviting.onOpenChange(true)}>
              <UserPlus />
              Invite
            </Button>
          )
        }
      >
        <QueryState query={query}>
          {() =>
            items.length > 0 && (
              <DataTable
                label="Members"
                columns={isOwner ? OWNERS_COLUMNS : COLUMNS}
                rows={items}
                rowId={({ id }) => id}
              />
            )
          }
        </QueryState>
        <Pager paging={paging} />
        {parent && (
          <p className="px-4 py-3 text-muted not-first:border-t">
            {query.data && items.length === 0 && "This client has no members of its own. "}
            The members of {parent.name} have their roles here too.
          </p>
        )}
      </Section>
      {isOwner && <OpenInvitations />}
      {isOwner && <InviteDialog {...inviting} />}
    </>
  );
}

function Person({ member: { id, name, email } }: { member: Member }): ReactNode {
  const { user } = useMe();
  return (
    <>
      <span className="mr-2 font-medium">{name ?? email}</span>
      {name && <span className="mr-2 text-muted">{email}</span>}
      {id === user.id && <Badge>You</Badge>}
    </>
  );
}
