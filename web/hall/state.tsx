// The hall's state: sent whole once, and then as patches.
import { signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { Warning } from "../shared/controls";
import { failed, messageOf } from "../shared/failure";
import { Waiting } from "../shared/loading";
import { attempt, subscribe } from "../shared/server";
import type { Camera, Loose, Nodes, Played, Schemas } from "../shared/types";
import { t } from "../shared/words";

type Patch = { op: string; path: string; value: Loose };
export const hall = signal<Schemas["HallView"]>({ tables: {}, tournaments: {}, clocks: {}, totals: {}, now: 0 });

let ahead = 0;
/** By the server's clock. */
export const now = () => Date.now() / 1000 + ahead;

function changed(node: Loose, [step, ...rest]: string[], patch: Patch): Loose {
  if (step === undefined) return patch.value;
  const copy = Array.isArray(node) ? [...node] : { ...node };
  if (patch.op === "remove" && !rest.length) delete copy[step];
  else copy[step] = changed(node[step], rest, patch);
  return copy;
}

function apply(state: Loose, patch: Patch) {
  if (patch.path === "/now") ahead = patch.value - Date.now() / 1000;
  return changed(state, patch.path.split("/").slice(1), patch);
}

/** Draws its children once the hall is known, and says when the line is down. */
export function Hall({ path = "hall", children }: { path?: string; children: Nodes }) {
  const [[known, setKnown], [trouble, setTrouble]] = [useState(false), useState("")];
  useEffect(() => {
    let connected = false;
    const onPatches = (patches: Patch[]) => {
      hall.value = patches.reduce(apply, hall.peek());
      setKnown(true);
    };
    return subscribe(path, onPatches, async (up) => {
      connected = up;
      const error = up || (await attempt("GET", path).catch((each) => each));
      setTrouble(connected ? "" : failed(error, "unauthorized") ? messageOf(error) : t("live.reconnecting"));
    });
  }, []);
  return (
    <main tabIndex={-1}>
      <div id="connection">{trouble && <Warning>{trouble}</Warning>}</div>
      {known ? children : <Waiting />}
    </main>
  );
}

export const cameras = () => Object.values(hall.value.tables).sort((one, other) => one.number - other.number);
export const tournaments = () => Object.values(hall.value.tournaments).sort((one, other) => other.number - one.number);

/** Whether a friendly game is still on that table. */
export const isBusy = (table: number | null) =>
  cameras().some(({ number, game }) => number === table && !game.tournament && game.moves.length > 0 && !game.finished);

export const asPlayed = (game: Camera["game"]) =>
  ({
    ...game,
    sides: game.names.map((name) => [name]),
    details: game,
    moves: game.moves.map((move) => ({ ...move, details: move })),
  }) as Played;
