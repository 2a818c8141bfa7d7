// What the server pushes.
import { t } from "./words.js";

export const socketTo = (path) => new WebSocket(`${location.protocol.replace("http", "ws")}//${location.host}/v1/${path}`);

/** Calls `show` with each new state, and connects again for as long as the page is open. */
export function subscribe(path, show) {
  const [socket, note] = [socketTo(path), document.querySelector("#connection")];
  socket.onmessage = (event) => {
    note.textContent = "";
    show(JSON.parse(event.data));
  };
  socket.onclose = () => {
    note.textContent = t("live.reconnecting");
    setTimeout(() => subscribe(path, show), 1000);
  };
}
