"use client";

import { ChevronDown } from "lucide-react";
import type { ReactNode } from "react";
import { useApiQuery } from "@/components/api/use-api";
import { numberName } from "@/components/connections/connection-labels";
import { Button } from "@/components/ui/button";
import { Menu, MenuItem, MenuLabel, MenuSeparator } from "@/components/ui/menu";
import type { FormatName } from "@/lib/delivery/formats/schemas";
import { textsOf, type Code } from "./read-code";
import { transformStarters } from "./transform-starters";

interface StarterMenuProps {
  onChoose: (text: string) => void;
}

export function FilterStarters({ onChoose }: StarterMenuProps): ReactNode {
  const query = useApiQuery("/v1/connections", { query: { limit: 200 } });
  const connections = query.data?.data ?? [];
  const accounts = [...new Set(connections.map(({ waba_id }) => waba_id))];
  const item = (label: string, filter: Code["filter"]): ReactNode => (
    <MenuItem
      key={JSON.stringify(filter)}
      onSelect={() => onChoose(textsOf({ filter, transform: null }).filter)}
    >
      {label}
    </MenuItem>
  );
  const none = connections.length === 0 && (
    <MenuItem disabled>{query.error?.message ?? (query.data ? "None is known yet" : "Loading…")}</MenuItem>
  );

  return (
    <Menu
      trigger={
        <Button size="sm">
          Ready-made filters
          <ChevronDown />
        </Button>
      }
    >
      {item("Failed statuses only", { "data.status.status": "failed" })}
      {item("Text messages only", { "data.message.type": "text" })}
      <MenuSeparator />
      <MenuLabel>One account</MenuLabel>
      {none || accounts.map((waba_id) => item(`Account ${waba_id}`, { waba_id }))}
      <MenuSeparator />
      <MenuLabel>One number, with its account&apos;s events</MenuLabel>
      {none ||
        connections.map((connection) =>
          item(numberName(connection), {
            $or: [
              { phone_number_id: connection.phone_number_id },
              { phone_number_id: null, waba_id: connection.waba_id },
            ],
          }),
        )}
    </Menu>
  );
}

export function TransformStarters({
  format,
  onChoose,
}: StarterMenuProps & { format: FormatName }): ReactNode {
  return (
    <Menu
      trigger={
        <Button size="sm">
          Starting points
          <ChevronDown />
        </Button>
      }
    >
      <MenuLabel>For the {format} format</MenuLabel>
      {transformStarters(format).map(({ label, text }) => (
        <MenuItem key={label} onSelect={() => onChoose(text)}>
          {label}
        </MenuItem>
      ))}
    </Menu>
  );
}
