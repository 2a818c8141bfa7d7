// A match on the board, as it stands or as it stood after a move.
import { partOf } from "../games";
import type { Cell, Move, Played } from "../shared/types";
import { t } from "../shared/words";
import { Board, type BoardProps } from "./Board";
import { hexagon } from "./geometry";

export const lastMove = (played: Played) => played.moves.findLast((move) => !move.taken_back && move.id >= 0);

type Props = Partial<BoardProps> & {
  played: Played;
  /** The one to mark, by default the last. */
  move?: Move | null;
  /** Cells to keep in view, so that the board holds still from move to move. */
  room?: Cell[];
};

export function Position({ played, move = lastMove(played), room = [], children, ...rest }: Props) {
  const { cells, marks } = partOf(played).draw(played, move?.taken_back ? undefined : (move ?? undefined));
  if (!cells.length && !room.length) return null;
  return (
    <Board label={t("theBoard")} hexes={[...cells, ...room].map(hexagon)} {...rest}>
      {marks}
      {children}
    </Board>
  );
}
