// Sends a phone's frames, each only when the last has been taken, so that nothing queues up.
import { Failure } from "../shared/failure";
import { attempt, newKey, socketTo } from "../shared/server";
import type { Loose, Schemas } from "../shared/types";

const patience = 10_000; // a socket that has lost its network never closes

const next = (socket: WebSocket) =>
  new Promise<Loose>((resolve) => {
    const timer = setTimeout(resolve, patience, null);
    const done = (answer: unknown) => [clearTimeout(timer), resolve(answer)];
    socket.onopen = () => done({});
    socket.onmessage = (event) => done(JSON.parse(event.data));
    socket.onclose = () => done(null);
  });

export function sender(table: string, takeOver: boolean) {
  sessionStorage.phone ??= newKey(); // it lasts over a reload, so that a phone is not taken for a second one
  let socket: WebSocket | null = null;
  let [taking, byRequest] = [takeOver, false];
  const close = () => {
    socket?.close();
    socket = null;
  };
  async function deliver(frame: Blob) {
    const path = `tables/${encodeURIComponent(table)}/frame?phone=${sessionStorage.phone}&take_over=${taking}`;
    if (!socket) {
      socket = socketTo(path);
      byRequest = !(await next(socket)); // iOS refuses a WebSocket under a self-signed certificate, but not a request
    }
    if (byRequest) return attempt("POST", path, frame, { patience }).catch(({ problem }) => ({ error: problem }));
    if (socket?.readyState !== WebSocket.OPEN) return null;
    socket.send(frame);
    return next(socket);
  }
  async function send(frame: Blob): Promise<Schemas["CameraView"]> {
    const answer = await deliver(frame);
    if (!answer || answer.error) {
      close();
      throw new Failure(answer?.error ?? { code: "offline" });
    }
    taking = false;
    return answer;
  }
  return { send, close };
}
