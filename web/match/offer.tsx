// Putting a photo into a match.
import { signal } from "@preact/signals";
import { CircleCheck } from "lucide-preact";
import { partOf } from "../games";
import type { PhotoView } from "../photo/view";
import { Button, Card, Note, Warning } from "../shared/controls";
import { messageOf } from "../shared/failure";
import { Winner } from "../shared/frame";
import { news } from "../shared/navigation";
import type { Loose, Schemas } from "../shared/types";
import { t } from "../shared/words";
import { editMove, MoveList } from "./Moves";
import { Questions } from "./Questions";
import type { Session } from "./session";
import { latestText, resultText, standingText, termsText } from "./words";

/** `noted`: it showed no move, only how play stands. `wish`: what was said about it so far. */
type State = { noted: boolean; refusal: string; wish: Record<string, Loose> };

/** One photo's place in one match. */
export class Offer {
  private readonly state = signal<State>({ noted: false, refusal: "", wish: {} });

  constructor(
    readonly view: PhotoView,
    readonly session: Session,
  ) {}

  set(changes: Partial<State>) {
    this.state.value = { ...this.state.peek(), ...changes };
  }
  get match() {
    return this.session.match;
  }
  get wish() {
    return this.state.value.wish;
  }
  /** Why the match would not take it. */
  get refusal() {
    return this.state.value.refusal;
  }
  /** The moves that came from this photo, and count. */
  get moves() {
    return this.match.moves.filter((move) => move.reading === this.view.reading.id && !move.taken_back);
  }
  /** Whether some of it is yet to be entered. */
  get open() {
    return !this.state.value.noted && this.moves.length < this.view.reading.boards.length;
  }

  /** `shot` is what the photo alone cannot tell. */
  async enter(shot?: Omit<Schemas["NewPhoto"], "reading">) {
    await this.session.write("POST", "/photos", { reading: this.view.reading.id, ...shot });
    this.set({ noted: !this.moves.length, refusal: "" });
    news.value = latestText(this.match);
  }

  /** A refusal stays in the card, beside the picture that it is about. */
  async enterUnasked() {
    if (this.moves.length || partOf(this.match).offer?.(this)) return;
    await this.enter().catch((error) => this.set({ refusal: messageOf(error) }));
  }
}

export function OfferCard({ offer }: { offer: Offer }) {
  const { match, moves, open, refusal, session } = offer;
  const entered = (moves.length > 0 || !open) && [
    <CircleCheck class="good" />,
    t(moves[0] ? "inMatch" : "positionNoted"),
  ];
  const enter = <Button kind="main" onTap={() => offer.enter()} children={t("addToMatch")} />;
  return [
    <Questions session={session} />,
    <Card kind={open ? "offer asking" : "offer"} title={entered}>
      {moves.length > 0 && <MoveList played={match} moves={moves} pick={editMove(session)} />}
      {entered && (match.finished ? <Winner text={resultText(match)} /> : <b>{standingText(match)}</b>)}
      {open && [refusal && <Warning>{refusal}</Warning>, partOf(match).offer?.(offer) || enter]}
      {open && termsText(match) && <Note>{t("termsApply", { terms: termsText(match) })}</Note>}
    </Card>,
  ];
}
