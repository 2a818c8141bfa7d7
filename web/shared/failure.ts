// What went wrong, in the page's language, with what to do next.
import type { Loose } from "./types";
import { knows, language, t, translated } from "./words";

type Problem = { code: string; message?: string; reason?: string; rule?: string } & Record<string, Loose>;

function explained({ code, message = "", reason, rule, values, game }: Problem) {
  if (rule) return `${translated("rule", rule, message)} ${t("tryAnotherMove")}`;
  if (code === "wrong-game" && game) return t("error.looks-like", { game: t(`game.${game}`) });
  if (knows(`error.${reason}`)) return t(`error.${reason}`, values);
  // Only the server's own sentence says what is wrong with a request. One that starts with a field's path is a library's.
  if (code === "bad-request" && language === "en" && /^(?!body|query|path|header)./.test(message)) return message;
  return t(knows(`error.${code}`) ? `error.${code}` : "error.unknown");
}

/** A refusal by the server, or a failure to reach it. `problem` may hold more, such as the current state with a 409. */
export class Failure extends Error {
  constructor(readonly problem: Problem) {
    super(explained(problem));
  }
}

export const refusal = (reason: string, values?: object) => new Failure({ code: "bad-request", reason, values });
export const failed = (error: unknown, ...kinds: string[]): error is Failure =>
  error instanceof Failure && kinds.some((kind) => [error.problem.code, error.problem.reason].includes(kind));
/** Whether the same request may yet succeed. */
export const isPassing = (error: unknown): boolean => failed(error, "offline", "busy");

export function messageOf(error: unknown) {
  if (error instanceof Failure) return error.message;
  reportError(error);
  return t("error.unknown");
}
