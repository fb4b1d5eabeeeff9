import type { paths } from "./generated/openapi";

// What each operation of the API takes and gives, read from the types that the build makes of docs/openapi.json.

export type Method = "get" | "post" | "patch" | "delete";

/** The paths that have this method, as the document writes them: `/v1/webhooks/{id}`. */
export type PathOf<Verb extends Method> = {
  [Path in keyof paths]: paths[Path] extends Record<Verb, object> ? Path : never;
}[keyof paths];

type Operation<Verb extends Method, Path extends keyof paths> = NonNullable<paths[Path][Verb]>;

type JsonIn<Payload> = Payload extends { content: { "application/json": infer Json } } ? Json : never;

/** A filter that is not set is null in the page's URL, and is left out of the request. */
type Unsettable<Query> = {
  [Name in keyof Query]: undefined extends Query[Name] ? Query[Name] | null : Query[Name];
};

type ParametersIn<Described> = Described extends { parameters: infer Places }
  ? { [Place in keyof Places]: Place extends "query" ? Unsettable<Places[Place]> : Places[Place] }
  : never;

type BodyIn<Described> = Described extends { requestBody: infer Payload }
  ? { body: JsonIn<Payload> }
  : { body?: JsonIn<Described[keyof Described & "requestBody"]> };

/** The `path`, `query`, `header` and `body` of a call. Those that the operation needs are required. */
export type RequestOf<Verb extends Method, Path extends keyof paths> = ParametersIn<Operation<Verb, Path>> &
  BodyIn<Operation<Verb, Path>>;

export type BodyOf<Verb extends Method, Path extends keyof paths> = NonNullable<
  BodyIn<Operation<Verb, Path>>["body"]
>;

export type AnswerOf<Verb extends Method, Path extends keyof paths> =
  Operation<Verb, Path> extends { responses: infer Responses }
    ? JsonIn<Responses[keyof Responses & (200 | 201 | 202)]>
    : never;

/** TypeScript finds an unknown name only in a literal, and the API refuses one from a variable or a spread too. */
type WithoutUnknownNames<Given, Known> = Known &
  Given & {
    [Place in keyof Given]: Place extends keyof Known
      ? Record<Exclude<keyof Given[Place], keyof NonNullable<Known[Place]>>, never>
      : never;
  };

/** What follows the path in a call: the request, which may be left out if it needs nothing, and options. */
export type CallArguments<Given, Known, Options = never> = object extends Known
  ? [request?: WithoutUnknownNames<Given, Known>, options?: Options]
  : [request: WithoutUnknownNames<Given, Known>, options?: Options];
