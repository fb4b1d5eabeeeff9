"use client";

import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Section } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code-block";
import { Disclosure } from "@/components/ui/disclosure";
import { resolve, type ApiDocument, type Entry, type Payload } from "./api-document";
import { fieldsOf, skeletonOf, type SchemaField } from "./describe-schema";
import { FieldList } from "./field-list";

function exampleRequest(document: ApiDocument, entry: Entry, origin: string): string {
  const query = (entry.parameters ?? [])
    .map((parameter) => resolve(document, parameter))
    .filter((parameter) => parameter.in === "query" && parameter.required)
    .map(({ name, schema = {} }) => `${name}=${String(skeletonOf(document, schema, name))}`);
  const url =
    origin + entry.path.replace(/\{(\w+)\}/g, "<$1>") + (query.length > 0 ? `?${query.join("&")}` : "");
  const authorization = '-H "Authorization: Bearer $POSTERN_API_KEY"';
  if (entry.responses?.[101]) return `npx wscat -c '${url.replace(/^http/, "ws")}' \\\n  ${authorization}`;

  const body = entry.requestBody?.content?.["application/json"]?.schema;
  return [
    `curl ${entry.method === "GET" ? "" : `-X ${entry.method} `}'${url}'`,
    ...(entry.security?.length === 0 ? [] : [authorization]),
    ...(body
      ? ["-H 'Content-Type: application/json'", `-d '${JSON.stringify(skeletonOf(document, body))}'`]
      : []),
  ].join(" \\\n  ");
}

const PLACES = { path: "Path parameters", query: "Query parameters", header: "Headers" };

function payloadFields(document: ApiDocument, payload: Payload | undefined): SchemaField[] {
  const schema = Object.values(payload?.content ?? {})[0]?.schema;
  return schema ? fieldsOf(document, schema) : [];
}

function inputsOf(document: ApiDocument, entry: Entry): [title: string, fields: SchemaField[]][] {
  const parameters = (entry.parameters ?? []).map((parameter) => resolve(document, parameter));
  const inputs = Object.entries(PLACES).map(([place, title]): [string, SchemaField[]] => [
    title,
    parameters
      .filter((parameter) => parameter.in === place)
      .map(({ name, required = false, description, schema }) => ({
        name,
        isRequired: required,
        schema: { description, ...schema },
      })),
  ]);
  inputs.push(["Body", payloadFields(document, entry.requestBody)]);
  return inputs.filter(([, fields]) => fields.length > 0);
}

export function EntryDetail({ document, entry }: { document: ApiDocument; entry: Entry }): ReactNode {
  const example = entry.requestBody?.content?.["application/json"]?.example;
  return (
    <>
      <Section title={entry.title}>
        <div className="space-y-3">
          <p className="flex items-center gap-2">
            <Badge tone="accent">{entry.method}</Badge>
            <code className="wrap-anywhere">{entry.isWebhook ? "your endpoint's URL" : entry.path}</code>
          </p>
          {entry.isWebhook && entry.summary !== entry.title && <p>{entry.summary}</p>}
          {entry.description && <p className="whitespace-pre-line">{entry.description}</p>}
          {!entry.isWebhook && (
            <CodeBlock label="Example request" code={exampleRequest(document, entry, location.origin)} />
          )}
          {example !== undefined && (
            <CodeBlock label="Example body" code={JSON.stringify(example, null, 2)} />
          )}
        </div>
      </Section>
      {inputsOf(document, entry).map(([title, fields]) => (
        <Section key={title} title={title}>
          <FieldList document={document} fields={fields} marks={entry.isWebhook ? "optional" : "required"} />
        </Section>
      ))}
      <Section title="Responses">
        <div className="space-y-3">
          {Object.entries(entry.responses ?? {}).map(([status, unresolved]) => {
            const response = resolve(document, unresolved);
            const isGood = /^[12]/.test(status);
            const summary = (
              <span className="flex items-center gap-2 font-normal">
                <Badge tone={isGood ? "success" : "neutral"}>{status}</Badge>
                {response.description}
              </span>
            );
            return (
              <Disclosure key={status} open={isGood} summary={summary}>
                <div className="pl-5">
                  <FieldList
                    document={document}
                    fields={payloadFields(document, response)}
                    marks="optional"
                  />
                </div>
              </Disclosure>
            );
          })}
        </div>
      </Section>
    </>
  );
}
