"use client";

import { Plus, RadioTower } from "lucide-react";
import type { ReactNode } from "react";
import { useCan } from "@/components/api/me";
import { useCursorList } from "@/components/api/use-api";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { useAddDialog } from "@/components/ui/dialog";
import { PageHeader } from "@/components/ui/page-header";
import { Pager } from "@/components/ui/paged-list";
import { EmptyState, QueryState } from "@/components/ui/states";
import { SourceCard } from "./source-card";
import { AddSourceDialog } from "./source-form";

export function SourcesPage(): ReactNode {
  const canOperate = useCan("operate");
  const adding = useAddDialog();
  const list = useCursorList("/v1/sources", {}, { refetchInterval: 3000 });
  return (
    <>
      <PageHeader
        title="Sources"
        description="The Meta apps that send their webhooks here."
        actions={
          canOperate && (
            <Button variant="primary" onClick={() => adding.onOpenChange(true)}>
              <Plus />
              Add source
            </Button>
          )
        }
      />
      <QueryState query={list.query}>
        {({ data }) =>
          data.length > 0 ? (
            data.map((source) => <SourceCard key={source.id} source={source} />)
          ) : (
            <Card>
              <EmptyState icon={<RadioTower />} title="No sources yet">
                Add one with your Meta app&apos;s secret, and you get the URL and token to paste into its
                dashboard. With no Meta app yet, a source can send sample events.
              </EmptyState>
            </Card>
          )
        }
      </QueryState>
      <Pager paging={list.paging} />
      {canOperate && <AddSourceDialog {...adding} />}
    </>
  );
}
