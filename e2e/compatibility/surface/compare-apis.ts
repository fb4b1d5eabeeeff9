import { compareSchemas, resolve, type Documents, type Schema } from "./compare-schemas";

type Operation = Record<string, any>;
type Compare = ReturnType<typeof compareSchemas>;

/** How one section's operations are held. A webhook's request is written by Postern, and so is held as a response is. */
interface Rules {
  documents: Documents;
  request: Compare;
  response: Compare;
}

function operationsIn(items: Record<string, Record<string, Operation>>) {
  return new Map(
    Object.entries(items).flatMap(([name, methods]) =>
      Object.entries(methods).map(
        ([method, operation]) => [`${method.toUpperCase()} ${name}`, operation] as const,
      ),
    ),
  );
}

/** Parameters obey the rules of an object's fields, so they are compared as one. */
function parametersAsSchema(document: object, { parameters = [] }: Operation): Schema {
  const resolved: Schema[] = parameters.map((parameter: Schema) => resolve(document, parameter));
  const nameOf = (parameter: Schema) => `${parameter.in}.${parameter.name}`;
  return {
    type: "object",
    properties: Object.fromEntries(resolved.map((parameter) => [nameOf(parameter), parameter.schema])),
    required: resolved.filter(({ required }) => required).map(nameOf),
  };
}

function contentBreaks(compare: Compare, was: any, is: any, at: string) {
  return Object.entries<Schema>(was?.content ?? {}).flatMap(([mediaType, { schema = {} }]) =>
    is?.content?.[mediaType]
      ? compare(schema, is.content[mediaType].schema ?? {}, at)
      : [`${at} is no longer ${mediaType}`],
  );
}

function accessBreaks(was: Operation, is: Operation, at: string) {
  const waysIn = ({ security = [] }: Operation): string[] => security.flatMap(Object.keys);
  if (waysIn(is).length === 0) return [];
  if (waysIn(was).length === 0) return [`${at} now needs credentials`];
  return waysIn(was)
    .filter((way) => !waysIn(is).includes(way))
    .map((way) => `${at} no longer takes ${way}`);
}

function operationBreaks({ documents, request, response }: Rules, was: Operation, is: Operation, at: string) {
  const needsBody = is.requestBody?.required && !was.requestBody?.required;
  return [
    // Generated clients name their methods after it.
    ...(was.operationId === is.operationId ? [] : [`${at} is no longer called ${was.operationId}`]),
    ...accessBreaks(was, is, at),
    ...request(
      parametersAsSchema(documents.was, was),
      parametersAsSchema(documents.is, is),
      `${at} parameters`,
    ),
    ...(needsBody ? [`${at} body is now required`] : []),
    ...contentBreaks(request, was.requestBody, is.requestBody, `${at} body`),
    ...Object.entries(was.responses).flatMap(([status, answer]) =>
      is.responses[status]
        ? contentBreaks(response, answer, is.responses[status], `${at} ${status}`)
        : [`${at} no longer answers ${status}`],
    ),
  ];
}

/** Holds a present OpenAPI document against a released one. */
export function compareApis(was: any, is: any): string[] {
  const documents = { was, is };
  const [takes, gives] = [compareSchemas(documents, "request"), compareSchemas(documents, "response")];
  const sections = {
    paths: { documents, request: takes, response: gives },
    webhooks: { documents, request: gives, response: takes },
  };
  return Object.entries(sections).flatMap(([section, rules]) => {
    const present = operationsIn(is[section]);
    return [...operationsIn(was[section])].flatMap(([name, operation]) =>
      present.has(name) ? operationBreaks(rules, operation, present.get(name)!, name) : [`${name} is gone`],
    );
  });
}
