// The sheet that corrects a tile. Each game brings its own controls.
import { Link, Trash2, Unlink } from "lucide-preact";
import { useState } from "preact/hooks";
import { Crop } from "../board/Board";
import { allTiles, CENTRE, radius, SIDES, same, towards } from "../board/geometry";
import type { Viewing } from "../games/game";
import { Button, type Item, Items, Note } from "../shared/controls";
import { refusal } from "../shared/failure";
import { closeSheet, openSheet } from "../shared/navigation";
import { Sheet } from "../shared/sheets";
import type { Tile } from "../shared/types";
import { t } from "../shared/words";
import type { PhotoView } from "./view";

/** Joins a loose tile to the board beside it, and says so if there is none. */
export async function joinOn(view: PhotoView, tile: Tile) {
  await view.edit({ op: "add", at: tile.center });
  if (view.reading.loose.some((each) => same(each.center, tile.center))) throw refusal("too-far");
}

function TileSheet({ view, center, first }: Viewing & { center: unknown; first: number }) {
  const [{ reading, part }, [side, setSide]] = [view, useState(first)];
  const index = allTiles(reading).findIndex((each) => same(each.center, center));
  const tile = allTiles(reading)[index];
  if (!tile) return null;
  const dial = tile.edges && part.dial;
  const reach = dial ? dial.reach : 1.1;
  const sides = (dial ? [...SIDES, CENTRE] : []).map((each) => {
    const at = each === CENTRE ? tile.center : towards(tile, each, dial?.share ?? 1);
    const [left, top] = [0, 1].map((axis) => `${50 + (50 * (at[axis] - tile.center[axis])) / (reach * radius(tile))}%`);
    const label = `${each === CENTRE ? t("centre") : t("side", { n: each + 1 })}: ${dial?.name(tile, each)}`;
    return (
      <span
        style={{ left, top }}
        children={<Button label={label} pressed={each === side} onTap={() => setSide(each)} />}
      />
    );
  });
  const remove = (keep: boolean) => () => view.edit({ op: "remove", tile: index, keep }).then(() => closeSheet());
  const join: Item = [Link, t("joinOn"), () => joinOn(view, tile).then(() => closeSheet())];
  const items: Item[] = [
    tile.cell ? [Unlink, t("takeOut"), remove(true)] : join,
    [Trash2, t("notATile"), remove(false)],
  ];
  return (
    <Sheet title={t("tile", { n: index + 1 })}>
      <div
        class={dial ? "dial" : "dial small"}
        children={[<Crop photo={reading} at={tile.center} reach={reach} />, sides]}
      />
      {dial && <Note>{t(dial.hint)}</Note>}
      <part.Editor {...{ view, tile, index, side }} />
      {!part.printed && <Items items={items} />}
    </Sheet>
  );
}

export function editTile(view: PhotoView, index: number, side = 0) {
  const { center } = allTiles(view.reading)[index];
  view.set({ chosen: center });
  openSheet(<TileSheet view={view} center={center} first={side} />);
}
