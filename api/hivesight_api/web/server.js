// Requests to the API.
import { clearProblem } from "./dom.js";
import { t, translated } from "./words.js";

const failure = (code, message) => Object.assign(new Error(message), { code });

/** `body` is a Blob or a value for JSON. `onProgress` gets the share sent, from 0 to 1. */
export function ask(method, path, body, onProgress) {
  if (method !== "GET") clearProblem();
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest(); // fetch cannot report an upload's progress
    request.open(method, `/v1/${path}`);
    request.responseType = "json";
    if (onProgress) request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    request.onerror = () => reject(failure("offline", t("offline")));
    request.onload = () => {
      if (request.status < 300) return resolve(request.response);
      const { code, message, rule } = request.response?.error ?? { code: "offline", message: t("offline") };
      if (rule) return reject(failure(code, translated("rule", rule, message)));
      reject(failure(code, code === "wrong-game" ? t("error.wrong-game") : translated("error", code, message)));
    };
    const json = body !== undefined && !(body instanceof Blob);
    if (json) request.setRequestHeader("Content-Type", "application/json");
    request.send(json ? JSON.stringify(body) : body);
  });
}
