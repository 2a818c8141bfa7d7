// One photo: its score, the picture, its doubts and corrections, and the way into a match.
import {
  ArrowLeftRight,
  CheckCheck,
  CircleAlert,
  CircleCheck,
  ClipboardList,
  Plus,
  RefreshCw,
  Share2,
  Trash2,
  Undo2,
} from "lucide-preact";
import { useEffect, useLayoutEffect, useMemo } from "preact/hooks";
import { Board, type Legend, type Spot } from "../board/Board";
import { allTiles, emptyCells, outline, radius, same, tilesAt } from "../board/geometry";
import { Dashed, Label, Rim, Ring } from "../board/marks";
import { GAMES, isReadable, ruleText, titleOf } from "../games";
import type { Line, Viewing } from "../games/game";
import { MatchesToJoin } from "../match/joining";
import { Connection } from "../match/MatchScreen";
import { Offer, OfferCard } from "../match/offer";
import { keepScore } from "../match/Setup";
import type { Session } from "../match/session";
import { setLink } from "../more/Sets";
import { run } from "../shared/actions";
import { Button, Card, type Item, Items, Note, Tick } from "../shared/controls";
import { Head } from "../shared/frame";
import { useAnswer } from "../shared/loading";
import { may } from "../shared/memory";
import { go, openSheet, rewrite, route } from "../shared/navigation";
import { ask, fileOf, orNull } from "../shared/server";
import { confirmDelete, Menu } from "../shared/sheets";
import type { Board as Judged, Point, Reading, Tile } from "../shared/types";
import { figure, joined, t } from "../shared/words";
import { Compare } from "./Compare";
import { Doubts } from "./Doubts";
import { sharePhoto } from "./poster";
import { enqueue } from "./queue";
import { editTile } from "./TileSheet";
import { PhotoButtons } from "./Uploads";
import { PhotoView } from "./view";

const ADDING_MARGIN = 2.5; // tile radii, so that the empty cells round the board are in view

export async function deletePhoto(reading: Reading, gone: () => unknown) {
  const lesson = await orNull(ask("GET", `readings/${reading.id}/lesson`));
  const remove = (data: FormData) =>
    orNull(ask("DELETE", `readings/${reading.id}?forget=${data.has("forget")}`)).then(gone);
  const taught = reading.confirmed ? <Tick label={t("forgetToo")} name="forget" /> : <Note>{t("lessonGoes")}</Note>;
  confirmDelete(t("reallyDeletePhoto"), remove, [<Note>{t("pointsStay")}</Note>, lesson?.examples ? taught : null]);
}

function Score({ view }: Viewing) {
  const { boards, sure, confirmed, can_undo } = view.reading;
  const [{ total, headline }, legal] = [view.part, boards.every((board) => board.legal)];
  const trust = confirmed ? "confirmed" : !sure ? "notSure" : can_undo ? "checked" : "sure";
  const points =
    total &&
    joined(
      boards.map((board) => figure(total(board))),
      " : ",
    ) + (sure ? "" : "?");
  return (
    <div class="bar score">
      {points && (
        <p class="total" children={[points, <span class="unseen"> {t("points", { n: total(boards[0]) })}</span>]} />
      )}
      <div class="what verdict">
        {!points && <h2>{headline(boards[0])}</h2>}
        <b class={legal ? "good" : "bad"}>{legal ? [<CircleCheck />, t("legal")] : [<CircleAlert />, t("notLegal")]}</b>
        <small>{t(trust)}</small>
      </div>
      {may.write && <Button icon={Undo2} label={t("undo")} disabled={!can_undo} onTap={view.undo} />}
    </div>
  );
}

/** The picture, and what a tap on it means just now. */
function Stage({ view }: Viewing) {
  const [{ reading, lit, chosen, picked, asking }, { part }] = [view.state.value, view];
  const [{ boards, doubts, size }, tiles, adding] = [reading, allTiles(reading), asking && !asking.pick];
  const inView = ([x, y]: Point) => x > 0 && y > 0 && x < size[0] && y < size[1];
  const add = (at: Point) => inView(at) && view.edit({ op: "add", at });
  const stop = () => view.set({ asking: null });
  const tileSpot = (hex: Tile, at: number): Spot => ({
    hex,
    kind: "tile",
    label: `${t("tile", { n: at + 1 })}: ${joined([...part.describe(hex), !hex.cell && t("loose")], ", ")}`,
    pick: () => (asking?.pick ? Promise.resolve(asking.pick(hex)).then(stop) : (part.tap ?? editTile)(view, at)),
  });
  const free = adding ? boards.flatMap((board) => emptyCells(board.tiles)).filter(({ center }) => inView(center)) : [];
  const gaps = free.map((hex, n) => ({
    hex,
    kind: "gap",
    label: t("emptyCell", { n: n + 1 }),
    pick: () => add(hex.center),
  }));
  useLayoutEffect(() => {
    if (asking) document.querySelector<SVGElement>(".photo .spot")?.focus({ preventScroll: true });
    if (asking || lit) document.querySelector(".photo")?.scrollIntoView({ block: "nearest" });
  }, [asking, lit]);
  const reach = radius(tiles[0]);
  const rings = doubts
    .flatMap((doubt) => (doubt.parts?.length ? doubt.parts : doubt))
    .map(({ center, tile }) => {
      const onSide = tile != null && !same(tiles[tile].center, center);
      return center && <Ring at={center} size={reach * (onSide ? 0.36 : 0.8)} width={reach / 14} />;
    });
  const faults = boards.flatMap((board) =>
    tilesAt(
      board,
      board.violations.flatMap(({ rule, cells }) => (rule === "mismatch" ? [] : cells)),
    ),
  );
  const legend = [...part.legend(reading), rings[0] && [<Ring at={[0, 0]} size={17} width={5} />, t("notSure")]];
  const shade = lit && `M0,0H${size[0]}V${size[1]}H0Z${[...new Set(lit.tiles)].map((tile) => outline(tile)).join("")}`;
  const hexes = [...boards.flatMap((board) => board.tiles), ...(lit?.tiles ?? [])];
  const taps = adding
    ? { spots: gaps, onTap: add, margin: ADDING_MARGIN }
    : { spots: may.write ? tiles.map(tileSpot) : undefined };
  const line = (text: string, action: string, act: () => unknown) => (
    <div class="row ends" role="status" children={[<b>{text}</b>, <Button onTap={act} children={t(action)} />]} />
  );
  return [
    <Board
      label={t("photoLabel")}
      photo={reading}
      hexes={hexes}
      margin={part.margin}
      legend={legend.filter(Boolean) as Legend}
      {...taps}
    >
      {boards.map((board) => part.marks(board, reading))}
      {boards[1] &&
        boards.map((board, at) => <Label at={board.tiles[0].center} size={reach * 1.4} children={at + 1} />)}
      {[faults.map((tile) => <Dashed hex={tile} />), rings, picked?.marks]}
      {shade && <path class="shade" d={shade} fill="#000a" fill-rule="evenodd" />}
      {tiles.map((tile) => same(tile.center, chosen) && <Rim kind="chosen" hex={tile} />)}
    </Board>,
    picked && line(picked.text, "correctPiece", () => editTile(view, picked.index)),
    asking && line(asking.text, "cancel", stop),
  ];
}

/** The sum behind a total. A tap on a line lights its tiles. */
function Sum({ view, board, index }: Viewing & { board: Judged; index: number }) {
  const { reading, lit } = view.state.value;
  const faults = board.violations.map(
    (each): Line => [<span class="bad">✕ {ruleText(reading.game, each)}</span>, "", tilesAt(board, each.cells)],
  );
  const lines = [...view.part.lines(board, reading), ...faults].map(([text, points, tiles], at) => {
    const key = `${index} ${at}`;
    const light = () => view.set({ lit: lit?.key === key ? null : { key, tiles } });
    return (
      <Button kind="item" pressed={lit?.key === key} onTap={light} children={[<span>{text}</span>, <b>{points}</b>]} />
    );
  });
  const title = reading.boards[1] && `${t("comb", { n: index + 1 })}: ${view.part.headline(board)}`;
  return <Card title={title} children={<div class="items">{lines}</div>} />;
}

/** A photo from before its match, or from before its rules were changed, is shown as the match judges it. */
async function joinMatch(offer: Offer, fresh: boolean) {
  const [{ view }, { game, edition, ...options }] = [offer, offer.match.photo_options];
  const differs = Object.entries(options).some(([name, value]) => !same(value, view.reading[name as keyof Reading]));
  if (differs && game === view.reading.game) await view.edit({ op: "options", ...options });
  if (fresh) await offer.enterUnasked();
}

export function PhotoScreen({ first, session = null }: { first: Reading; session?: Session | null }) {
  const view = useMemo(() => new PhotoView(first, session), []);
  const offer = useMemo(() => (session && may.write ? new Offer(view, session) : null), []);
  const [{ reading, part }, back] = [view, session ? `#match/${session.match.id}` : "#home"];
  const { id, game, set, can_undo, revision } = reading;
  useEffect(() => {
    if (!offer) return;
    const said = [...route.peek().query].filter(([name]) => name !== "new");
    offer.set({ wish: Object.fromEntries(said.map(([name, value]) => [name, Number(value)])) });
    rewrite(`${back}/${id}?${new URLSearchParams(said)}`);
    run(() => joinMatch(offer, route.peek().query.has("new")));
  }, []);
  const n = useAnswer(() => (can_undo && may.browse ? ask("GET", `readings/${id}/lesson`) : null), revision).value
    ?.examples;
  const readAs = (other: string): Item => {
    const again = async () => enqueue(await fileOf(`readings/${id}/photo`), { game: other });
    return (
      !session && reading.has_photo && other !== game && [RefreshCw, t("readAs", { game: t(`game.${other}`) }), again]
    );
  };
  const more: Item[] = [
    [Share2, t("sharePicture"), () => sharePhoto(reading)],
    ...Object.keys(GAMES).filter(isReadable).map(readAs),
    may.browse && [Trash2, t("deletePhoto"), () => deletePhoto(reading, () => go(back))],
  ];
  const tools: Item[] = [
    !session && may.browse && [ClipboardList, t("keepScore"), () => keepScore({ game, reading })],
    !reading.confirmed && [CheckCheck, t("confirm"), view.confirm],
    !part.printed && reading.has_photo && [Plus, t("addTile"), () => view.set({ asking: { text: t("tapMissed") } })],
    ...(part.tools?.(view) ?? []),
    part.change && may.browse && [ArrowLeftRight, t("compare"), () => openSheet(<Compare reading={reading} />)],
  ];
  const note = <Note>{n && set ? <a href={setLink(set)}>{t("learned", { n, name: set })}</a> : t(part.hint)}</Note>;
  const busy = !reading.sure || offer?.open;
  return (
    <div class="split result">
      <Head title={titleOf(reading)} back={back} backLabel={t(session ? "backToMatch" : "back")}>
        <Menu title={t("moreForPhoto")} items={more} />
      </Head>
      <div class="stack held" children={[<Score view={view} />, <Stage view={view} />]} />
      <div class="stack">
        {session && <Connection session={session} />}
        <Doubts view={view} />
        {offer && <OfferCard offer={offer} />}
        {reading.boards.map((board, index) => (
          <Sum {...{ view, board, index }} />
        ))}
        {!session && part.Panel && <part.Panel view={view} />}
        {may.write && <Card children={[<Items items={tools} />, note]} />}
        {!session && (
          <MatchesToJoin title={t("addToMatch")} only={(match) => match.game === game} ending={`/${id}?new`} />
        )}
        {part.notes(view).map((key) => (
          <Note>{t(key)}</Note>
        ))}
      </div>
      {may.write && (
        <div
          class={busy ? "dock loose" : "dock"}
          children={<PhotoButtons match={session?.match} plain={Boolean(busy)} />}
        />
      )}
    </div>
  );
}
