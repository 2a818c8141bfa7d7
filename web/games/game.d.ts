// What a game's folder gives the page.
import type { Legend } from "../board/Board";
import type { Offer } from "../match/offer";
import type { Session } from "../match/session";
import type { PhotoView } from "../photo/view";
import type { Item } from "../shared/controls";
import type * as T from "../shared/types";

type Fields = Record<string, T.Loose>;
export type Viewing = { view: PhotoView };
export type Editing = Viewing & { tile: T.Tile; index: number; side: number };
export type Playing = { session: Session };
/** A line of a verdict: its text, its figure, and the tiles that a tap on it picks out. */
export type Line = [text: T.Nodes, figure: T.Nodes, tiles: T.Tile[]];
/** An answer to a doubt. With no edit, it says that the reading is right. */
export type Answer = { text: string; face?: T.Nodes; edit?: T.Edit | false };

export interface Game {
  /** A few tiles, drawn on the cells round the origin. */
  emblem(): T.Nodes;
  /** A broken rule with its particulars, where the game can give more than the text for its code. */
  ruleText?(violation: T.Violation): string | false | undefined;
  /** On the screen "More". */
  Extras?(): T.Nodes;
  photo: PhotoPart;
  match: MatchPart;
}

export interface PhotoPart {
  /** Its tiles are the cells of a printed board: none can be added or removed, and no set is learned. */
  printed?: boolean;
  /** Tile radii of photo round the board. */
  margin: number;
  /** Keys of text: what a tap on the picture does, and what to know about the verdict. */
  hint: string;
  notes(view: PhotoView): string[];
  describe(tile: T.Tile): unknown[];
  /** Corrects a tile. With a `dial`, one of its sides or its centre is picked first. */
  Editor(props: Editing): T.Nodes;
  dial?: { reach: number; share: number; hint: string; name(tile: T.Tile, side: number): string };
  /** What a tap on a tile does, if it is not to open the editor. */
  tap?(view: PhotoView, index: number): unknown;
  marks(board: T.Board, reading: T.Reading): T.Nodes;
  legend(reading: T.Reading): (Legend[number] | false)[];
  headline(board: T.Board): string;
  total?(board: T.Board): number;
  lines(board: T.Board, reading: T.Reading): Line[];
  /** The answer that one of a doubt's `choices` stands for. */
  answer?(view: PhotoView, doubt: T.Doubt, tile: T.Tile, choice: T.Loose): Answer | undefined;
  /** By a doubt's code, the action that settles it. */
  mend?(view: PhotoView, code: string): Item;
  tools?(view: PhotoView): Item[];
  /** For a photo that is in no match. */
  Panel?(props: Viewing): T.Nodes;
  /** What changed between two photos, as words and as marks on the earlier one. */
  change?(found: T.Loose, earlier: T.Board): { text: string; marks: T.Nodes };
}

export interface MatchPart {
  /** The fewest and the most sides. */
  seats: [number, number];
  /** For a game with modes: each with the part that replaces these defaults. */
  modes?: Record<string, Partial<MatchPart>>;
  /** All play together, for no totals of their own. */
  together?: boolean;
  noPoints?: boolean;
  /** It is mostly played by tap, and most moves earn nothing. */
  tapped?: boolean;
  seatLabel?(player: number): string;
  setupFields?(setup?: Partial<T.Match["setup"]>): T.Nodes;
  setupFrom?(data: FormData): Fields;
  /** What applies to every photo, beside the game and its mode. */
  terms?(match: T.Match): unknown[];
  /** Where play stands, if it is not whose turn it is. */
  status?(played: T.Played): string | false | undefined;
  /** The key of a text that says when to take a photo. */
  advice?(match: T.Match): string;
  /** The name of a player's colour, and a few words under their total. */
  colour?(played: T.Played, player: number): string;
  detail?(played: T.Played, player: number): string | false | undefined;
  /** Its board, with a move marked. */
  draw(played: T.Played, move?: T.Move): { cells: T.Cell[]; marks: T.Nodes };
  /** The middle of a match's screen. By default its board. */
  Play?(props: Playing): T.Nodes;
  /** What was played, without by whom or for how many points. */
  moveText(played: T.Played, move: T.Move): string;
  /** The form that types a new move, or corrects one. */
  moveFields?(match: T.Match, move?: T.Move): T.Nodes;
  moveFrom?(data: FormData): Fields;
  /** Where a photo taken now would go, so that it still goes there when others have played on. */
  wish?(match: T.Match): Record<string, number>;
  /** The questions that a photo raises before it can be entered. With none, it is entered at once. */
  offer?(offer: Offer): T.Nodes;
  /** It has a notation, and so records and best moves. */
  Record?(props: { match: T.Match }): T.Nodes;
}
