import type { z } from "zod";
import type { Context, LoginContext, PersonContext, VisitorContext } from "@/lib/access/context";
import type { Permission } from "@/lib/access/permissions";
import type { ErrorCode, FieldProblem } from "@/lib/base/errors";
import type { JsonText, PlainText } from "@/lib/base/output";

/** Of an `Idempotency-Key`, which every POST takes. */
export const MAX_KEY_LENGTH = 255;

/** A permission in a workspace, any signed-in `person`, any `login` (a portal's visitor too), or no credentials at all. */
export type Access = Permission | "person" | "login" | "public";

type ContextFor<Needed extends Access> = Needed extends "public"
  ? VisitorContext
  : Needed extends "person"
    ? PersonContext
    : Needed extends "login"
      ? LoginContext
      : Context;

type PathParameters<Path extends string> = Path extends `${string}{${infer Name}}${infer Rest}`
  ? Record<Name, string> & PathParameters<Rest>
  : unknown;

/** An answer under one of the operation's `otherResponses`. */
export class Reply {
  constructor(
    readonly status: number,
    readonly body: unknown,
  ) {}
}

/** The answer of an operation that `produces` something other than JSON. It is sent as it is read. */
export class StreamedReply {
  constructor(
    readonly body: ReadableStream<Uint8Array>,
    readonly headers: Record<string, string> = {},
    readonly status = 200,
  ) {}
}

/** The one definition of a route. It drives the handler, the permission check and the OpenAPI entry. */
export interface Operation<
  Needed extends Access = Access,
  Path extends string = string,
  Query extends z.ZodType = z.ZodType,
  Body extends z.ZodType = z.ZodType,
  Response extends z.ZodType = z.ZodType,
> {
  id: string;
  method: "GET" | "POST" | "PATCH" | "DELETE";
  /** Parameters are written `{id}`. Their values arrive trimmed and in the letter case of ids. */
  path: Path;
  tag: string;
  summary: string;
  description?: string;
  access: Needed;
  /** Whether a key of the `send` scope, which has no permission, may call it too. */
  takesSendKey?: boolean;
  query?: Query;
  body?: Body;
  /** For a body that failed its schema: the faults that only `run` would find, so that one answer names them all. */
  moreProblems?(context: ContextFor<Needed>, body: unknown): Promise<FieldProblem[]>;
  /** 200 unless given. */
  status?: number;
  /** Answers pass through it, so a column that it does not name cannot leak. */
  response: Response;
  /** The media types of a `StreamedReply`. The first is sent unless the reply names its own. For GET only. */
  produces?: string | string[];
  /** The media type of a `StreamedReply` that it may give in place of JSON. For GET only. */
  alsoProduces?: string;
  /** Whether a `Range` header gets a part of what it `produces`. */
  takesRange?: boolean;
  /** Whether it may answer with `PlainText` instead. */
  mayBeText?: boolean;
  otherResponses?: Record<number, z.ZodType>;
  /** Those beyond the errors that any route can give. */
  errors?: ErrorCode[];
  run(
    context: ContextFor<Needed>,
    input: { params: PathParameters<Path>; query: z.output<Query>; body: z.output<Body>; headers: Headers },
  ): Promise<z.input<Response> | JsonText | PlainText | Reply | StreamedReply>;
}

export function defineOperation<
  Needed extends Access,
  Path extends string,
  Query extends z.ZodType,
  Body extends z.ZodType,
  Response extends z.ZodType,
>(operation: Operation<Needed, Path, Query, Body, Response>): Operation {
  return operation as unknown as Operation;
}
