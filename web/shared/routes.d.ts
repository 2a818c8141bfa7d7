// The routes' types, for checking the scripts. `make lint-web` makes "#openapi" from the server's OpenAPI file.
import type { components, paths } from "#openapi";

export type Schemas = components["schemas"];
export type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

type SegmentFits<Asked, Pattern> = Pattern extends `{${string}` ? true : Asked extends Pattern ? true : false;

type Fits<Asked, Pattern> = Asked extends `${infer Head}/${infer Rest}`
  ? Pattern extends `${infer PatternHead}/${infer PatternRest}`
    ? SegmentFits<Head, PatternHead> extends true
      ? Fits<Rest, PatternRest>
      : false
    : false
  : Pattern extends `${string}/${string}`
    ? false
    : SegmentFits<Asked, Pattern>;

type Bare<Path> = Path extends `${infer Before}?${string}` ? Before : Path;

/** The route that a method and a path such as `readings/${string}` ask for, or `never` if the server has none. */
type Operation<M extends Method, Path> = {
  [Route in keyof paths]: Route extends `/v1/${infer Pattern}`
    ? Fits<Bare<Path>, Pattern> extends true
      ? NonNullable<paths[Route][Lowercase<M>]>
      : never
    : never;
}[keyof paths];

type Json<Part> = Part extends { content: { "application/json": infer Value } } ? Value : never;
type Sent<O> = O extends { requestBody?: infer Part } ? Json<NonNullable<Part>> : never;
type Got<O> = O extends { responses: infer All } ? Json<All[keyof All & (200 | 201 | 202)]> : never;

/** A path that is only known to be a string cannot be checked. */
// biome-ignore lint/suspicious/noExplicitAny: nothing is known of such a path's route
type Checked<Path, Type> = string extends Path ? any : Type;

export type Known<M extends Method, Path> = Checked<Path, [Operation<M, Path>] extends [never] ? "no such route" : M>;
export type Body<M extends Method, Path> = Checked<Path, Open<Sent<Operation<M, Path>>> | Blob>;
/** A body that the OpenAPI file calls only an object. */
type Open<Sent> = Sent extends Record<string, never> ? object : Sent;
export type Answer<M extends Method, Path> = Checked<Path, Got<Operation<M, Path>>>;
