"use client";

import { javascriptLanguage } from "@codemirror/lang-javascript";
import { jsonLanguage } from "@codemirror/lang-json";
import { useState, type ReactNode } from "react";
import { toast } from "sonner";
import { ApiError } from "@/components/api/api-error";
import { useCan } from "@/components/api/me";
import { useApiMutation } from "@/components/api/use-api";
import { CopyNotice } from "@/components/endpoints/shared-endpoint";
import { endpointName, useEndpoint } from "@/components/shared/endpoints";
import { hasRaw } from "@/components/shared/formats";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { FormError } from "@/components/ui/callout";
import { Section } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code-block";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { formatCount } from "@/components/ui/format";
import { PageHeader } from "@/components/ui/page-header";
import { QueryState } from "@/components/ui/states";
import { useSettled } from "@/components/ui/use-settled";
import type { Endpoint, FilterTrial } from "@/lib/delivery/endpoints/schemas";
import { CodeEditor } from "./code-editor";
import { PreviewResult, TransformInput } from "./preview-result";
import { failureOfTransform, readCode, refusalOf, textsOf, type Code, type Texts } from "./read-code";
import { SampleEvent, useSample } from "./sample-event";
import { FilterStarters, TransformStarters } from "./starter-menus";
import { useCodeDraft } from "./use-code-draft";
import { useFilterTrial, usePreview } from "./use-trials";

const TITLE = "Filter and transform";

export function EditorPage({ id }: { id: string }): ReactNode {
  const query = useEndpoint(id);
  return (
    <>
      {!query.data && <PageHeader back={{ href: "/endpoints", label: "Endpoints" }} title={TITLE} />}
      <QueryState query={query}>{(endpoint) => <Editor key={endpoint.id} endpoint={endpoint} />}</QueryState>
    </>
  );
}

function describeTrial({ events }: FilterTrial): string {
  if (events.length === 0) return "There is no recent event to try it on.";
  return `Matches ${events.filter(({ matches }) => matches).length} of ${formatCount(events.length, "recent event")}.`;
}

function describeFailedSave(error: Error): string {
  const problems = error instanceof ApiError ? error.fields : [];
  // A conflict's other messages quote the code, which is shown whole beneath.
  const advice = problems.find(({ path }) => path === "");
  return advice?.message ?? `Not saved. ${error.message}`;
}

/** What someone else has saved since typing began. */
function SavedMeanwhile({ base, endpoint }: { base: Code; endpoint: Endpoint }): ReactNode {
  const [before, now] = [textsOf(base), textsOf(endpoint)];
  return (["filter", "transform"] as const)
    .filter((name) => before[name] !== now[name])
    .map((name) => (
      <CodeBlock
        key={name}
        wrap
        captioned
        label={`The ${name} that was saved meanwhile`}
        code={now[name] || "None"}
        className="max-h-40"
      />
    ));
}

function Editor({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const canOperate = useCan("operate") && !endpoint.parent_endpoint_id;
  const draft = useCodeDraft(endpoint);
  const isDirty = canOperate && draft.isDirty;
  const texts = isDirty ? draft.texts : textsOf(endpoint);
  const [isDiscarding, setIsDiscarding] = useState(false);
  const save = useApiMutation(
    async (typed: Texts) => {
      const { code, problem } = readCode(typed);
      if (!code) throw new Error(`filter: ${problem?.message}`);
      await draft.save(code);
    },
    { onSuccess: () => toast.success("The filter and transform are saved"), onError: () => undefined },
  );

  const settled = readCode({ filter: useSettled(texts.filter), transform: useSettled(texts.transform) });
  const tried = canOperate ? settled.code : undefined;
  const sample = useSample(endpoint);
  const trial = useFilterTrial(endpoint, tried);
  const preview = usePreview(endpoint, sample.id, tried);
  const failure = tried && sample.id && preview.data?.error;
  const filterProblem = settled.problem ?? refusalOf("filter", trial.error);
  const transformProblem = failure
    ? failureOfTransform(failure)
    : refusalOf("transform", preview.error ?? save.error);
  const counted = tried && !filterProblem ? trial.data : undefined;
  const readOnly = !canOperate || save.isPending;

  const writeTo = (name: keyof Code) => (text: string) => {
    if (save.isPending) return;
    save.reset();
    draft.write(name, text);
  };

  function whyNoResult(): string | undefined {
    if (endpoint.parent_endpoint_id) return "Try a filter or a transform on the original.";
    if (!canOperate) return "Trying a filter or a transform takes an operator's role.";
    if (filterProblem) return "Mend the filter to see the result.";
    return sample.id ? undefined : "The result appears once there is an event to try.";
  }
  const obstacle = whyNoResult();

  return (
    <>
      <PageHeader
        back={{ href: `/endpoints/${endpoint.id}`, label: endpointName(endpoint) }}
        title={TITLE}
        badge={isDirty && <Badge tone="warning">Not saved</Badge>}
        description="Choose which events this endpoint gets, and reshape them. Trying them here sends nothing."
        actions={
          canOperate && (
            <>
              <Button disabled={!isDirty || save.isPending} onClick={() => setIsDiscarding(true)}>
                Discard
              </Button>
              <Button
                variant="primary"
                disabled={!isDirty}
                loading={save.isPending}
                onClick={() => save.mutate(texts)}
              >
                Save changes
              </Button>
            </>
          )
        }
      />
      <CopyNotice endpoint={endpoint} page="/editor" />
      {isDirty && save.error && <FormError message={describeFailedSave(save.error)} />}
      {isDirty && !save.isPending && <SavedMeanwhile base={draft.base} endpoint={endpoint} />}
      <div className="grid gap-5 lg:grid-cols-2">
        <Section
          title="Filter"
          description="A MongoDB query over the envelope. It applies to new deliveries, and turns Meta's raw body off unless you have included it."
          actions={canOperate && <FilterStarters onChoose={writeTo("filter")} />}
          footer={
            canOperate && (
              <p role="status" className="mr-auto min-h-5">
                {!filterProblem && (trial.error?.message ?? (counted && describeTrial(counted)))}
              </p>
            )
          }
        >
          <CodeEditor
            label="Filter"
            language={jsonLanguage}
            whenEmpty="No filter: every event passes."
            value={texts.filter}
            onChange={writeTo("filter")}
            readOnly={readOnly}
            problem={filterProblem}
          />
        </Section>
        <SampleEvent
          sample={sample}
          trial={counted}
          onRefresh={() => void Promise.all([sample.recent.refetch(), tried && trial.refetch()])}
        />
        <Section
          title="Transform"
          description={
            <>
              JavaScript, as in <code>{"export default (event) => ({ body, headers })"}</code>. It applies to
              waiting deliveries too.
            </>
          }
          actions={
            canOperate && <TransformStarters format={endpoint.format} onChoose={writeTo("transform")} />
          }
        >
          <CodeEditor
            label="Transform"
            language={javascriptLanguage}
            whenEmpty="No transform: events are sent as they are."
            value={texts.transform}
            onChange={writeTo("transform")}
            readOnly={readOnly}
            problem={transformProblem}
          />
        </Section>
        <Section title="Result" description="The request for this event, without its signature.">
          <div aria-busy={preview.isFetching} className="space-y-2">
            {obstacle ? (
              <p className="text-muted">{obstacle}</p>
            ) : (
              <QueryState query={preview}>{(result) => <PreviewResult preview={result} />}</QueryState>
            )}
            {canOperate && sample.id && !hasRaw(endpoint.format) && (
              <TransformInput endpoint={endpoint} eventId={sample.id} />
            )}
          </div>
        </Section>
      </div>
      <ConfirmDialog
        danger
        open={isDiscarding}
        onOpenChange={setIsDiscarding}
        title="Discard your changes?"
        description="The editor goes back to the saved filter and transform."
        confirmLabel="Discard changes"
        onConfirm={async () => {
          save.reset();
          draft.discard();
        }}
      />
    </>
  );
}
