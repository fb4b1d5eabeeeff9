"use client";

import { useState, type ReactNode } from "react";
import { Disclosure } from "@/components/ui/disclosure";
import type { ApiDocument } from "./api-document";
import { fieldsOf, type SchemaField, typeNameOf } from "./describe-schema";

interface FieldListProps {
  document: ApiDocument;
  fields: SchemaField[];
  /** A request marks what must be given, an answer what may be absent. */
  marks: "required" | "optional";
}

export function FieldList({ fields, ...shared }: FieldListProps): ReactNode {
  return (
    <ul className="divide-y">
      {fields.map((field) => (
        <FieldItem key={field.name} field={field} {...shared} />
      ))}
    </ul>
  );
}

function FieldItem({ field, ...shared }: Omit<FieldListProps, "fields"> & { field: SchemaField }): ReactNode {
  const { name, isRequired, schema } = field;
  // Children are drawn only when asked for, since a schema may hold itself.
  const [isOpen, setOpen] = useState(false);
  const children = fieldsOf(shared.document, schema);
  return (
    <li className="space-y-1 py-2 first:pt-0 last:pb-0">
      <p className="flex flex-wrap items-baseline gap-x-2 text-xs wrap-anywhere">
        <code className="font-semibold">{name}</code>
        <span className="text-muted">{typeNameOf(schema)}</span>
        {isRequired === (shared.marks === "required") && (
          <span className={isRequired ? "text-warning" : "text-muted italic"}>{shared.marks}</span>
        )}
        {schema.default !== undefined && (
          <span className="text-muted">default {JSON.stringify(schema.default)}</span>
        )}
      </p>
      {schema.description && <p className="wrap-anywhere text-muted">{schema.description}</p>}
      {children.length > 0 && (
        <Disclosure
          summary={<span className="text-xs">Fields of {name}</span>}
          onToggle={({ currentTarget }) => setOpen(currentTarget.open)}
        >
          <div className="ml-2 border-l pl-4">{isOpen && <FieldList fields={children} {...shared} />}</div>
        </Disclosure>
      )}
    </li>
  );
}
