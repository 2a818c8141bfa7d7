// What the server pushes.
import { address } from "./server.js";

const RECONNECT_MS = 1000;

/** A WebSocket to a route under /v1. @param {string} path */
export const socketTo = (path) => new WebSocket(address(path).replace(/^http/, "ws"));

/**
 * Calls `show` with each message, and connects again until the returned function is called.
 * @param {string} path
 * @param {(message: any) => unknown} show
 * @param {(connected: boolean) => unknown} [onConnection]
 */
export function subscribe(path, show, onConnection) {
  const stopped = new AbortController();
  let socket;
  let timer;
  const drop = () => {
    clearTimeout(timer);
    if (socket) Object.assign(socket, { onclose: null, onmessage: null }).close();
  };
  const connect = () => {
    drop();
    socket = socketTo(path);
    socket.onmessage = (event) => {
      onConnection?.(true);
      show(JSON.parse(event.data));
    };
    socket.onclose = () => {
      timer = setTimeout(connect, RECONNECT_MS);
      onConnection?.(false);
    };
  };
  // A phone that slept or changed networks holds a socket that is dead but never closes.
  const { signal } = stopped;
  document.addEventListener("visibilitychange", () => document.hidden || connect(), { signal });
  addEventListener("online", connect, { signal });
  addEventListener("offline", () => onConnection?.(false), { signal });
  connect();
  return () => {
    stopped.abort();
    drop();
  };
}
