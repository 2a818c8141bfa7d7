// Showing what has to be fetched first.
import { CloudOff } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Button, Link } from "./controls";
import { isPassing, messageOf } from "./failure";
import { fileAddress } from "./server";
import type { Nodes } from "./types";
import { t } from "./words";

const RETRY_MS = 5000;

/** Fetches again when `about` changes, and then every `everyMs`. The last answer stays until the next has come. */
export function useAnswer<T>(fetch: () => Promise<T> | null, about: unknown = null, everyMs = 0) {
  const [state, setState] = useState<{ value?: T; error?: unknown }>({});
  const [[turn, setTurn], latest] = [useState(0), useRef(fetch)];
  latest.current = fetch;
  useEffect(() => {
    let [wanted, timer] = [true, 0];
    const look = async () => {
      let wait = everyMs;
      try {
        if (!(everyMs && document.hidden)) {
          const value = (await latest.current()) ?? undefined;
          if (wanted) setState({ value });
        }
      } catch (error) {
        if (wanted) setState(({ value }) => ({ value, error }));
        wait ||= isPassing(error) ? RETRY_MS : 0;
      }
      if (wait && wanted) timer = setTimeout(look, wait);
    };
    look();
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [about, everyMs, turn]);
  return { ...state, reload: () => setTurn((count) => count + 1) };
}

export const Waiting = ({ label = t("loading") }) => <div class="spinner" role="progressbar" aria-label={label} />;

/** In place of what could not be fetched. */
export const Trouble = ({ error, retry }: { error: unknown; retry: () => void }) => (
  <div class="empty">
    <CloudOff />
    <p role="alert">{messageOf(error)}</p>
    {isPassing(error) ? <Button onTap={retry}>{t("tryAgain")}</Button> : <Link href="./#home">{t("toStart")}</Link>}
  </div>
);

type LoadProps<T> = { from: () => Promise<T>; about?: unknown; children: (value: T, reload: () => void) => Nodes };

export function Load<T>({ from, about, children }: LoadProps<T>) {
  const { value, error, reload } = useAnswer(from, about);
  if (value !== undefined) return children(value, reload);
  return error ? <Trouble error={error} retry={reload} /> : <Waiting />;
}

function useFile(path: string) {
  const { value } = useAnswer(() => fileAddress(path), path);
  useEffect(() => () => URL.revokeObjectURL(value ?? ""), [value]);
  return value;
}

/** A picture that a route sends. One that is no longer stored leaves no gap. */
export function Picture({ path, alt, kind, lazy }: { path: string; alt: string; kind?: string; lazy?: boolean }) {
  const [src, [lost, setLost]] = [useFile(path), useState<unknown>(null)];
  if (!src || src === lost) return null;
  return <img class={kind} src={src} alt={alt} loading={lazy ? "lazy" : undefined} onError={() => setLost(src)} />;
}
