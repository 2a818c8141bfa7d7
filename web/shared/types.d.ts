// What the server sends, as the pages use it.
import type { ComponentChildren } from "preact";
import type { Body, Schemas } from "./routes";

export type { Schemas };
export type Nodes = ComponentChildren;
// biome-ignore lint/suspicious/noExplicitAny: each game's own fields, which the OpenAPI file leaves open
export type Loose = any;

export type Point = [number, number];
export type Cell = [number, number];
/** A tile's outline, in a photo or in a drawing. Only a loose tile has no cell. */
export type Hex = { cell: Cell; center: Point; corners: Point[] };

type AnyTile = Schemas["HoneycombsTile"] & Schemas["HiveTile"] & Schemas["RadioactiveBeesTile"];
type AnyBoard = Schemas["HoneycombsBoard"] & Schemas["HiveBoard"] & Schemas["RadioactiveBeesBoard"];
/** A tile and a board have only the fields of their own game. */
export type Tile = Hex & Required<Omit<AnyTile & Schemas["BeeRushTile"], keyof Hex | "edges">> & { edges: string[] };
export type Board = Omit<AnyBoard & Schemas["BeeRushBoard"], "tiles"> & { tiles: Tile[] };
export type Reading = Required<Omit<Schemas["StoredReading"], "boards" | "loose" | "size">> & {
  boards: Board[];
  loose: Tile[];
  size: Point;
};
export type Edit = Exclude<Body<"PATCH", "readings/{id}">, Blob>["edits"][number];
export type Doubt = Schemas["Doubt"];
export type Violation = Pick<Schemas["Violation"], "rule" | "message">;

export type Summary = Schemas["MatchSummary"];
export type Move = Schemas["FollowedMove"] & Partial<Schemas["MatchMove"]> & { details: Loose };
export type Match = Omit<Schemas["MatchView"], "moves"> & { moves: Move[]; details: Loose; choices: Loose };
export type Sides = Pick<Match, "game" | "sides" | "totals" | "winners" | "finished"> & { mode: string | null };
/** What a match and a camera's game in the hall have in common. */
export type Played = Sides & Pick<Match, "id" | "due" | "moves" | "board" | "details" | "alerts"> & Partial<Own>;
type Own = Pick<Match, "choices" | "setup">;

export type Desk = Schemas["DeskView"];
export type Round = Schemas["RoundView"];
export type Pairing = Schemas["PairingView"];
export type Camera = Schemas["TableView"];
