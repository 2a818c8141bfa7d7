// A photo of Honeycombs: its marks, its sum and its corrections.
import { Replace, SlidersHorizontal } from "lucide-preact";
import { useState } from "preact/hooks";
import { Crop, Glyph } from "../../board/Board";
import { allTiles, between, CENTRE, nearest, radius, SIDES, same, tilesAt, towards } from "../../board/geometry";
import { BAD, Cross, Dashed, Dot, Label, Star } from "../../board/marks";
import type { PhotoView } from "../../photo/view";
import { Choices, type Item, NumberField, numberIn } from "../../shared/controls";
import { openSheet } from "../../shared/navigation";
import { Sheet, showForm } from "../../shared/sheets";
import type { Board, Cell, Loose, Reading, Tile } from "../../shared/types";
import { figure, signed, t } from "../../shared/words";
import { modesOf } from "..";
import type { Editing, Line, PhotoPart, Viewing } from "../game";
import { Sign, SYMBOLS } from "./art";
import { houseRules } from "./worker-bee";

const POWERS = [null, "double", "steal", "extra", "wild"];
const SYMBOL_AT = 0.65; // of the way from a tile's centre to its side
const FOR_OPTIONS = ["box", "comb", "dealt", "players", "unused"];

function marks(board: Board, { boards, mode, dealt, loose }: Reading) {
  const joint = (cells: Cell[], share: number) => {
    const [one, other] = tilesAt(board, cells);
    return { at: between(one.center, other.center, 0.5), size: radius(one) * share };
  };
  const { matches, forfeited, cores, removed } = board.explanation;
  const unused = board === boards[0] && mode === "worker-bee" && !dealt ? loose : [];
  return [
    tilesAt(board, removed).map((tile) => <Dashed hex={tile} />),
    matches.map((cells) => <Dot kind="joint" {...joint(cells, 0.12)} />),
    forfeited.map((cells) => <Star {...joint(cells, 0.34)} points={3} colour={BAD} />),
    tilesAt(board, cores).map((tile) => <Star at={tile.center} size={radius(tile) * 0.3} />),
    board.violations.map(({ rule, cells }) => rule === "mismatch" && <Cross {...joint(cells, 0.2)} />),
    unused.map((tile) => <Label at={tile.center} size={radius(tile) * 0.55} children="−1" />),
  ];
}

function lines(board: Board, reading: Reading): Line[] {
  const { score, explanation } = board;
  const line = (key: string, n: number, each: number, cells: Cell[], more: Tile[] = []): Line[] =>
    n || each > 0 ? [[t(key, { n }), each ? signed(n * each) : "0", [...tilesAt(board, cells), ...more]]] : [];
  return [
    ...line("matches", score.matches, 1, explanation.matches.flat()),
    ...line("cores", score.cores, 5, explanation.cores),
    ...line("singles", score.forfeited, -1, explanation.forfeited.flat()),
    ...line("unused", score.unused, -1, explanation.removed, reading.loose),
    ...line("removed", score.removed, 0, explanation.removed),
  ];
}

const drawn = (name: string | null) => <Glyph reach={52}>{name && <Sign name={name} />}</Glyph>;

/** The clearest example of a symbol in this photo, since the user's set need not look like its name. */
function specimen(reading: Reading, symbol: string, beside?: Tile) {
  const showing = allTiles(reading).filter((tile) => tile !== beside && tile.edges?.includes(symbol));
  const [tile] = showing.sort((a, b) => (b.confidence ?? 0) - (a.confidence ?? 0));
  if (!tile || !reading.has_photo) return drawn(symbol);
  return <Crop photo={reading} at={towards(tile, tile.edges.indexOf(symbol), SYMBOL_AT)} reach={0.3} />;
}

const withSymbol = (tile: Tile, side: number, symbol: string) =>
  tile.edges.map((edge, at) => (at === side ? symbol : edge));

function Editor({ view, tile, index, side }: Editing) {
  if (!tile.edges) return null;
  const change = (labels: object) => view.edit({ op: "change", tile: index, ...labels });
  if (side === CENTRE) {
    const face = (power: string | null) => [drawn(power), t(`power.${power}`)];
    const pick = (power: string | null) => change({ power });
    return <Choices legend={t("power")} values={POWERS} chosen={tile.power} face={face} pick={pick} closes />;
  }
  // All six of an added tile's symbols may need a look, so its sheet stays open.
  const closes = !view.reading.doubts.some(({ code, center }) => code === "edges" && same(center, tile.center));
  const face = (symbol: string) => [specimen(view.reading, symbol, tile), t(`symbol.${symbol}`)];
  const pick = (symbol: string) => change({ edges: withSymbol(tile, side, symbol) });
  return <Choices legend={t("whichSymbol")} values={SYMBOLS} chosen={tile.edges[side]} {...{ face, pick, closes }} />;
}

/** Asks which of the photo's symbols has a name, at first the bee's. */
function Names({ view }: Viewing) {
  const [name, setName] = useState("bee");
  const word = (symbol: string) => t(`symbol.${symbol}`);
  const values = SYMBOLS.filter((symbol) => allTiles(view.reading).some((tile) => tile.edges?.includes(symbol)));
  const face = (symbol: string) => [specimen(view.reading, symbol), word(symbol)];
  const pick = (symbol: Loose) => view.edit({ op: "rename", symbol, to: name as Loose });
  return (
    <Sheet title={t("names")}>
      <Choices legend={t("whichIs", { name: word(name) })} chosen={name} closes {...{ values, face, pick }} />
      <Choices legend={t("otherName")} values={SYMBOLS} chosen={name} face={word} pick={setName} />
    </Sheet>
  );
}

/** The deal, the number of combs and the house rules, for a photo that no match settles them for. */
function askOptions(view: PhotoView) {
  const names = ["players", "dealt"] as const;
  const save = (data: FormData) => {
    const [players, dealt] = names.map((name) => numberIn(data, name));
    return view.edit({ op: "options", players, dealt, house_rules: data.getAll("rule") as Loose });
  };
  const counts = names.map((name) => <NumberField label={t(name)} name={name} max={1000} start={view.reading[name]} />);
  showForm(t("options"), save, [<div class="fields">{counts}</div>, houseRules(view.reading.house_rules, true)]);
}

function Panel({ view }: Viewing) {
  const face = (mode: Loose) => t(`mode.${mode}`);
  const pick = (mode: Loose) => view.edit({ op: "options", mode });
  const [values, chosen] = [modesOf("honeycombs"), view.reading.mode];
  return <Choices legend={t("mode")} kind="segments tabs" {...{ values, chosen, face, pick }} />;
}

const tools = (view: PhotoView): Item[] => [
  [Replace, t("whichBee"), () => openSheet(<Names view={view} />)],
  !view.session && [SlidersHorizontal, t("options"), () => askOptions(view)],
];

export default {
  margin: 0.6,
  hint: "tapToFix",
  notes: ({ reading, session }) => (reading.mode === "big" && !session ? ["bigNote"] : []),
  describe: ({ edges, power }) => [
    ...(edges?.map((edge) => t(`symbol.${edge}`)) ?? [t("faceDown")]),
    power && t(`power.${power}`),
  ],
  dial: {
    reach: 1.1,
    share: SYMBOL_AT,
    hint: "dialHint",
    name: (tile, side) => t(side === CENTRE ? `power.${tile.power}` : `symbol.${tile.edges[side]}`),
  },
  legend: ({ boards }) => [
    [<Dot at={[0, 0]} size={12} />, t("legend.match")],
    boards.some(({ score }) => score.cores) && [<Star at={[0, 0]} size={23} />, t("legend.core")],
    boards.some(({ score }) => score.removed) && [<Cross at={[0, 0]} size={14} />, t("legend.mismatch")],
    boards.some(({ score }) => score.forfeited) && [
      <Star at={[0, 4]} size={26} points={3} colour={BAD} />,
      t("legend.single"),
    ],
  ],
  headline: ({ score }) => `${figure(score.total)} ${t("points", { n: score.total })}`,
  total: ({ score }) => score.total,
  answer({ reading }, { code, center, tile: at }, tile, choice) {
    const change = (labels: object) => ({ op: "change", tile: Number(at), ...labels }) as const;
    if (code === "power")
      return {
        text: t(`power.${choice}`),
        face: drawn(choice),
        edit: choice !== tile.power && change({ power: choice }),
      };
    if (code !== "symbol" || !center || !tile.edges) return;
    const side = nearest(SIDES, center, (each) => towards(tile, each, SYMBOL_AT));
    const edit = choice !== tile.edges[side] && change({ edges: withSymbol(tile, side, choice) });
    return { text: t(`symbol.${choice}`), face: specimen(reading, choice, tile), edit };
  },
  mend: (view, code) => tools(view)[["bee", "look-alike"].includes(code) ? 0 : FOR_OPTIONS.includes(code) ? 1 : -1],
  ...{ marks, lines, tools, Editor, Panel },
} satisfies PhotoPart;
