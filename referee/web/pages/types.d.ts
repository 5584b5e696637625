// The types that JSDoc cannot say briefly. `npm run types` writes schema.d.ts from the routes.

import type { paths, StateView } from "./schema";

type Method = "get" | "post" | "put";
type Route<M extends Method> = { [P in keyof paths]: paths[P] extends Record<M, object> ? P : never }[keyof paths];
type Part<Operation, Name extends string> = Operation extends { parameters: { [_ in Name]?: infer Values } }
  ? [NonNullable<Values>] extends [never]
    ? unknown
    : NonNullable<Values>
  : never;
type Json<Content> = { content: { "application/json": Content } };
type Body<Operation> = Operation extends { requestBody: Json<infer Content> } ? { body: Content } : unknown;
type Values<Operation> = Part<Operation, "path"> & Part<Operation, "query"> & { table?: number };
type Optional<Options> = Record<never, never> extends Options ? [options?: Options] : [options: Options];
type Answer<Operation> = Operation extends { responses: { 200: Json<infer Content> } }
  ? Promise<(unknown extends Content ? true : Content) | null>
  : never;

export type Address = <P extends Route<"get"> | Route<"put">>(
  route: P,
  ...options: Optional<Values<NonNullable<paths[P]["get" | "put"]>>>
) => string;
export type Get = <P extends Route<"get">>(
  route: P,
  ...options: Optional<Values<paths[P]["get"]>>
) => Answer<paths[P]["get"]>;
export type GetFile = <P extends Route<"get">>(
  route: P,
  ...options: Optional<Values<paths[P]["get"]>>
) => Promise<Blob | null>;
export type Post = <P extends Route<"post">>(
  route: P,
  ...options: Optional<Values<paths[P]["post"]> & Body<paths[P]["post"]>>
) => Answer<paths[P]["post"]>;
export type PutFile = <P extends Route<"put">>(
  route: P,
  options: Values<paths[P]["put"]> & { body: Blob },
) => Answer<paths[P]["put"]>;

export type State = StateView & { isConnected: boolean; refusal: string | null };
export type Point = [number, number];

export type Child = Node | string | number | false | null | undefined | Child[];
export type Attributes<Target = Element> = {
  [Name in keyof HTMLElementEventMap as `on${Name}`]?: (
    event: HTMLElementEventMap[Name] & { currentTarget: Target },
  ) => unknown;
} & Record<string, unknown>;
