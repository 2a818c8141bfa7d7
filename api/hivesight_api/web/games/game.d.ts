// What a game's module gives the page. `Nodes` is anything that `h` takes as children.
import type { Schemas } from "../api.d.ts";
import type { Offer } from "../match/offer.js";
import type { Match, Session } from "../match/session.js";
import type { PhotoView, Reading } from "../photo/view.js";

type Nodes = unknown;
type Fields = Record<string, unknown>;
type Move = Schemas["MatchMove"];

export interface Game {
  /** Its tiles are the cells of a printed board: none can be added or removed, and no set is learned. */
  printed?: boolean;
  /** Tile radii of photo round the board. */
  margin: number;
  /** Keys of text: what a tap on the picture does, and what to know about the verdict. */
  hint: string;
  notes(view: PhotoView): string[];
  /** A tile in words, for a screen reader. */
  describe(tile): Nodes[];
  /** The dialog that corrects a tile. With a `dial`, one of its sides or its centre is picked first. */
  controls(view: PhotoView, tile, side: number, change: (labels: Fields, op?: string) => unknown): Nodes;
  dial?: { reach: number; hint: string; point(tile, side: number): number[]; name(tile, side: number): string };
  /** What a tap on a tile does, if it is not to open that dialog. */
  tap?(view: PhotoView, index: number): unknown;
  /** Drawn over the photo. */
  marks(board): Nodes;
  tableMarks?(reading: Reading): Nodes;
  headline(board): string;
  title?(board): Nodes;
  /** The verdict's lines: each a text, a figure, and the tiles that a tap on it picks out. */
  lines(reading: Reading, board): unknown[];
  violationText?(board, violation: Schemas["Violation"]): string | null;
  /** By a doubt's code, the control that settles it. */
  mends?: Record<string, (view: PhotoView) => Nodes>;
  actions?(view: PhotoView): Nodes;
  /** For a photo that is in no match. */
  options?(view: PhotoView): Nodes;
  /** On the screen "More". */
  extras?(): Nodes;
  match: MatchPart;
}

export interface MatchPart {
  /** The fewest and the most sides. */
  seats: [number, number];
  /** For a game with modes: each with the part that replaces these defaults. */
  modes?: Record<string, Partial<MatchPart>>;
  /** All play together, for no totals of their own. */
  together?: boolean;
  /** There are no points, only a result. */
  noPoints?: boolean;
  seatLabel?(player: number): string;
  setupFields?(setup: Schemas["MatchSetup"] | null): Nodes;
  setupFrom?(data: FormData): Fields;
  /** What applies to every photo, beside the game and its mode. */
  terms?(match: Match): string[];
  /** Where play stands, if it is not whose turn it is. */
  status?(match: Match): string;
  /** When to take a photo. */
  advice?(match: Match): string;
  panel?(view: Session): Nodes;
  sideDetail?(view: Session, player: number): Nodes;
  /** A move in one line, with who made it. */
  moveText?(match: Match, move: Move): string;
  /** The dialog that types a new move, or corrects one. Without them, a move can only be struck out. */
  moveFields?(match: Match, move: Move | null): Nodes;
  moveFrom?(data: FormData): Fields;
  /** Where a photo taken now would go, so that it still goes there when others have played on. */
  wish?(match: Match): Record<string, number>;
  /** The questions that a photo raises before it can be entered. With none, it is entered at once. */
  offer?(view: PhotoView, offer: Offer): Nodes;
}
