// One photo's reading as it is on the screen, and its corrections.
import { type Signal, signal } from "@preact/signals";
import { GAMES } from "../games";
import type { Session } from "../match/session";
import { setInUse } from "../more/Sets";
import { query } from "../shared/addresses";
import { failed } from "../shared/failure";
import { closeSheet, news } from "../shared/navigation";
import { ask } from "../shared/server";
import type { Edit, Nodes, Point, Reading, Tile } from "../shared/types";
import { t } from "../shared/words";

type State = {
  reading: Reading;
  /** The line of the verdict that is picked out, and its tiles. */
  lit?: { key: string; tiles: Tile[] } | null;
  /** The centre of the tile that was picked last. */
  chosen?: Point;
  /** A tile that shows what it can do. */
  picked?: { index: number; marks: Nodes; text: string };
  /** What the next tap answers: with `pick` a tile, and else a place for a missed one. */
  asking?: { text: string; pick?: (tile: Tile) => unknown } | null;
};

export class PhotoView {
  readonly state: Signal<State>;

  constructor(
    reading: Reading,
    readonly session: Session | null,
  ) {
    this.state = signal({ reading });
  }

  get reading() {
    return this.state.value.reading;
  }
  get part() {
    return GAMES[this.reading.game].photo;
  }
  set(changes: Partial<State>) {
    this.state.value = { ...this.state.peek(), ...changes };
  }

  private async change(write: (id: string, revision: string) => Promise<unknown>) {
    const show = (reading: Reading) => {
      this.state.value = { reading, chosen: this.state.peek().chosen };
      const doubts = reading.sure ? "" : t("toCheck", { n: reading.doubts.length });
      news.value = `${reading.boards.map(this.part.headline).join(", ")}. ${doubts}`;
    };
    try {
      show((await write(this.reading.id, this.reading.revision)) as Reading);
    } catch (error) {
      if (!failed(error, "conflict")) throw error;
      closeSheet(); // its tile may have another number now
      show(error.problem.reading);
      throw error;
    }
  }

  edit = (edit: Edit) => this.change((id, revision) => ask("PATCH", `readings/${id}`, { edits: [edit], revision }));
  undo = () => this.change((id, revision) => ask("POST", `readings/${id}/undo?revision=${revision}`));
  /** By a second photo of the table. */
  settle = (image: Blob) =>
    this.change((id, revision) => ask("POST", `readings/${id}/photos?revision=${revision}`, image));
  confirm = async () => {
    const set = this.part.printed ? null : (await setInUse())?.name;
    await this.change((id, revision) => ask("POST", `readings/${id}/confirm?${query({ revision, set })}`));
  };
}
