// One match as this phone sees it: kept up to date by the server's feed, and changed only from what was seen.
import { type Signal, signal } from "@preact/signals";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { query } from "../shared/addresses";
import { Form } from "../shared/controls";
import { Failure, failed } from "../shared/failure";
import { Load, Trouble } from "../shared/loading";
import { openSheet } from "../shared/navigation";
import { ask, subscribe } from "../shared/server";
import { Sheet } from "../shared/sheets";
import type { Match, Nodes, Schemas } from "../shared/types";
import { latestText } from "./words";

type About = (match: Match) => string;

export class Session {
  readonly connected = signal(true);
  /** For each open sheet, the part of the match that it acts on, in the words that its user saw. */
  readonly bases: { about: About; seen: string }[] = [];
  private readonly current: Signal<Match>;

  constructor(match: Match) {
    this.current = signal(match);
  }

  get match() {
    return this.current.value;
  }

  /** An answer may be overtaken by the feed. */
  show(match: Match) {
    if (match.version >= this.match.version) this.current.value = match;
  }

  /** If another phone has changed what a sheet is about, saving is refused once. Other changes hold nobody up. */
  async write(method: "POST" | "PATCH", route: string, body?: object, before?: number): Promise<void> {
    const [{ id, version }, basis] = [this.match, this.bases.at(-1)];
    if (basis && basis.seen !== basis.about(this.match)) {
      basis.seen = basis.about(this.match);
      throw new Failure({ code: "stale", reason: "changed-to", values: { now: basis.seen } });
    }
    try {
      this.show(await ask(method, String(`matches/${id}${route}?${query({ version, before })}`), body));
    } catch (error) {
      if (!failed(error, "stale")) throw error;
      this.show(error.problem.match);
      if (!basis || this.match.version === version) throw error;
      await this.write(method, route, body, before);
    }
  }

  /** A move in its game's form, at the end or `before` another. */
  enter = (move: object, before?: number) => this.write("POST", "/moves", move, before);
  /** Of a move, of added points or of the ending. */
  edit = (id: number, changes: Schemas["Correction"]) => this.write("PATCH", `/entries/${id}`, changes);
}

type Following = { children: (session: Session) => Nodes };

function Followed({ session, children }: Following & { session: Session }) {
  const [gone, setGone] = useState<Failure | null>(null);
  useEffect(() => {
    const onMessage = (message: Match & Partial<Schemas["Error"]>) =>
      message.error ? message.error.code === "not-found" && setGone(new Failure(message.error)) : session.show(message);
    const onConnection = (value: boolean) => Object.assign(session.connected, { value });
    return subscribe(`matches/${session.match.id}/feed`, onMessage, onConnection);
  }, [session]);
  return gone ? <Trouble error={gone} retry={() => {}} /> : children(session);
}

/** Follows a match for as long as it is drawn. */
export const WithSession = ({ id, children }: Following & { id: string }) => (
  <Load key={id} from={async () => new Session((await ask("GET", `matches/${id}`)) as Match)}>
    {(session) => <Followed session={session}>{children}</Followed>}
  </Load>
);

type Props = { session: Session; title: string; about?: About; children: Nodes };

/** A sheet hides the match. `about` words the part of it that the sheet acts on. */
export function MatchSheet({ session, title, about = latestText, children }: Props) {
  useLayoutEffect(() => {
    const basis = { about, seen: about(session.match) };
    session.bases.push(basis);
    return () => void session.bases.splice(session.bases.indexOf(basis), 1);
  }, []);
  return <Sheet title={title}>{children}</Sheet>;
}

type Asking = { about?: About; submit?: (data: FormData) => unknown; fields?: Nodes; label?: string; below?: Nodes };

/** Opens such a sheet, with a form. */
export function askFor(session: Session, title: string, { about, submit, fields, label, below }: Asking) {
  const form = submit && <Form submit={submit} label={label} children={fields} />;
  openSheet(<MatchSheet session={session} title={title} about={about} children={[form, below]} />);
}
