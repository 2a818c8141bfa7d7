// What a table's QR code opens: its players, their clock, and a tap for the result.
import { Coffee } from "lucide-preact";
import { asked, pageAddress } from "../shared/addresses";
import { Button, Card, Link, Note } from "../shared/controls";
import { Empty, Head } from "../shared/frame";
import { ask } from "../shared/server";
import { joined, t } from "../shared/words";
import { Face, RoundClock } from "./clocks";
import { isOpen, nameIn, outcome, roundName, runningTotals, tableName, title, winnersOf } from "./event";
import { OtherWays, Outcomes, pointsLine, present, type Report, TakeBack, verdict } from "./report";
import { Hall, hall, tournaments } from "./state";

const table = Number(asked("number"));

function GameCard(report: Report) {
  const { desk, pairing, number } = report;
  const [game, heading] = [pairing.games[number], pairing.games.length > 1 && t("desk.gameNumber", { n: number + 1 })];
  const [id, totals] = [game.match ?? "", game.totals ?? runningTotals(game)];
  const points = desk.scored && totals?.some(Boolean) && pointsLine(desk, game, totals);
  if (game.scores)
    return (
      <Card title={heading}>
        {points || <p>{game.players.map((player) => nameIn(desk, player)).join(" – ")}</p>}
        <p class="winner">
          {game.absent.length
            ? outcome({ ...pairing, players: game.players, games: [game] })
            : verdict(desk, game, winnersOf(game))}
        </p>
        {desk.at_table.includes(id) ? <TakeBack {...report} /> : <Note>{t("desk.askReferee")}</Note>}
      </Card>
    );
  if (game !== pairing.games.find(({ scores }) => !scores)) return null;
  const press = (player: number, side: number) => (
    <Button
      kind="press"
      disabled={hall.value.clocks[id]?.paused}
      onTap={() => ask("POST", `hall/tables/${table}/clock`, { side })}
    >
      {nameIn(desk, player)}
      <Face id={id} side={side} full={desk.plan.clock_minutes} />
    </Button>
  );
  const openSheet = async () => location.assign((await ask("POST", `hall/tables/${table}/sheet`)).url);
  return (
    <Card title={heading}>
      <p>{t("desk.starts", { name: nameIn(desk, present(game)[0]) })}</p>
      {desk.plan.clock_minutes && [
        <div class="row even">{game.players.map(press)}</div>,
        <Note>{t("desk.pressHint")}</Note>,
      ]}
      {points}
      {desk.deck && <Button kind="main" onTap={openSheet} children={t("desk.yourCards")} />}
      <h2>{t("desk.whoWon")}</h2>
      <Outcomes {...report} />
      <OtherWays {...report} />
    </Card>
  );
}

function AtTable() {
  const seated = tournaments().flatMap((desk) =>
    desk.schedule
      .slice(-1)
      .flatMap((round) =>
        round.pairings.filter((each) => each.table === table).map((pairing) => ({ desk, round, pairing })),
      ),
  );
  const here = seated.find(({ pairing }) => isOpen(pairing)) ?? seated[0];
  return (
    <div class="stack screen narrow">
      <Head title={tableName(table)} children={here && <RoundClock desk={here.desk} />} />
      {here ? (
        <Note>{joined([title(here.desk), roundName(here.desk, here.round)])}</Note>
      ) : (
        <Empty icon={Coffee} children={<p>{t("desk.tableFree")}</p>} />
      )}
      {here?.pairing.games.map((_, number) => (
        <GameCard path={`hall/tables/${table}`} {...here} number={number} atTable />
      ))}
      <Link kind="quiet" href={pageAddress("live")} children={t("desk.allTables")} />
    </div>
  );
}

export default () => <Hall children={<AtTable />} />;
