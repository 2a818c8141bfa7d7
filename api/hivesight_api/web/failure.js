// What went wrong, in the page's language, with what to do next.
import { knows, language, t, translated } from "./words.js";

/** @typedef {{ code: string, message?: string, reason?: string, rule?: string, values?: object }} Problem */

/** @param {Problem} problem */
function explained({ code, message, reason, rule, values }) {
  if (rule && message) return `${translated("rule", rule, message)} ${t("tryAnotherMove")}`;
  if (reason && knows(`error.${reason}`)) return t(`error.${reason}`, values);
  // Only the server's own sentence says what is wrong with a request. One that starts with a field's path is a library's.
  if (code === "bad-request" && language === "en" && message && !/^(body|query|path|header)\b/.test(message)) {
    return message;
  }
  return t(knows(`error.${code}`) ? `error.${code}` : "error.unknown");
}

/** A refusal by the server, or a failure to reach it. Its `message` is fit to show. */
export class Failure extends Error {
  /** @param {Problem} problem @param {any} [answer] all that the server sent, such as the current state with a 409 */
  constructor(problem, answer) {
    super(explained(problem));
    this.code = problem.code;
    this.reason = problem.reason;
    this.values = problem.values;
    /** The server's own sentence, in English. */
    this.detail = problem.message;
    this.answer = answer;
  }
}
