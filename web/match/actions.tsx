// What is done to a match as a whole, on a phone and at the desk.
import * as icon from "lucide-preact";
import { useState } from "preact/hooks";
import { partOf, titleOf } from "../games";
import { sharePoster } from "../photo/poster";
import { inApp, networked } from "../shared/addresses";
import { Field, type Item, Note, numberIn, type Option, Select, Tick, ToCopy, textIn } from "../shared/controls";
import { Picture, useAnswer } from "../shared/loading";
import { may, memory, remember } from "../shared/memory";
import { ask, download, orNull } from "../shared/server";
import { confirmDelete, show } from "../shared/sheets";
import type { Match, Summary } from "../shared/types";
import { figure, joined, language, range, t, when } from "../shared/words";
import { PlayerField, PointsField, pointsIn } from "./fields";
import { changeSetup } from "./Setup";
import { askFor, type Session } from "./session";
import { lineText, nameOf, resultText, sideOptions, standingText } from "./words";

export function shareMatch(match: Summary) {
  const { together, noPoints } = partOf(match);
  const lines = sideOptions(match).map(([player, name]) => ({
    text: together ? standingText(match) || t("total") : name,
    value: noPoints ? "" : figure(match.totals[player]),
    lit: match.winners.includes(player),
  }));
  const notes = [match.finished ? resultText(match) : t("stillPlaying"), when(match.created)];
  return sharePoster({ title: match.name || titleOf(match), lines, notes });
}

/** A link that opens this match and nothing else. */
function Sharing({ id }: { id: string }) {
  const [watch, setWatch] = useState(!may.write);
  const { value } = useAnswer(() => ask("GET", `matches/${id}/link?watch=${watch}`), watch);
  return [
    <Note>{t("shareLinkHint")}</Note>,
    <Picture kind="code" path={`matches/${id}/link.svg?watch=${watch}`} alt={t("qrCode")} />,
    value && <ToCopy label={t("orThisLink")} text={value.url} />,
    may.write && <Tick label={t("onlyWatch")} flip={setWatch} />,
  ];
}

export function deleteMatch({ id }: Summary, gone: () => unknown) {
  const remove = async () => {
    await orNull(ask("DELETE", `matches/${id}`));
    if (memory.value.match === id) remember({ match: null });
    await gone();
  };
  confirmDelete(t("reallyDeleteMatch"), remove, <Note>{t("photosStay")}</Note>);
}

function addPoints(session: Session) {
  // A camera's game goes on meanwhile, and only other added points bear on these.
  const about = (now: Match) => joined(now.adjustments.map((each) => !each.struck && `${each.reason} ${each.points}`));
  const added = (data: FormData) => ({
    player: numberIn(data, "player"),
    points: pointsIn(data),
    reason: data.get("reason"),
  });
  const reason = <Field label={t("reason")} name="reason" maxLength={200} />;
  const fields = [<PlayerField label={t("toWhom")} match={session.match} />, <PointsField />, reason];
  askFor(session, t("addPoints"), {
    about,
    fields,
    submit: (data) => session.write("POST", "/adjustments", added(data)),
  });
}

function endMatch(session: Session) {
  const { match } = session;
  const { together, noPoints } = partOf(match);
  const options: Option[] = [
    ...(noPoints ? [] : [["[]", t("byPoints")] as const]),
    ...sideOptions(match).map(([player, name]): Option => [`[${player}]`, t("winner", { name })]),
    [JSON.stringify(range(match.totals.length)), t("status.draw")],
  ];
  const submit = (data: FormData) =>
    session.write("POST", "/end", { winners: JSON.parse(textIn(data, "winners") || "[]") });
  const fields = !together && <Select label={t("result")} name="winners" options={options} />;
  askFor(session, t("endMatch"), { submit, fields, label: t("endMatch") });
}

/** A camera takes the first player whom it sees for the first named. */
const askStarter = (session: Session) =>
  askFor(session, t("live.whoStarted"), {
    about: (match) => nameOf(match, match.setup.first),
    submit: (data) => session.write("PATCH", "", { first: numberIn(data, "player") }),
    fields: <PlayerField match={session.match} chosen={session.match.setup.first} />,
  });

/** What was entered and changed, and when. */
async function showChanges(match: Match) {
  const lines = await ask("GET", `matches/${match.id}/history`);
  const rows = lines.map((line) => {
    const text = lineText(match, line, lines);
    return (
      <li class="what" children={[line.undone ? <s>{text}</s> : text, <small>{line.at && when(line.at)}</small>]} />
    );
  });
  show(t("changes"), rows.length ? <ul class="stack">{rows.reverse()}</ul> : <Note>{t("noChanges")}</Note>);
}

export function matchItems(session: Session): Item[] {
  const { match } = session;
  const [{ id, ending }, { together, noPoints, Record }] = [match, partOf(match)];
  const [filmed, erase] = [match.moves.some(({ by }) => by === "camera"), () => ask("DELETE", `matches/${id}/frames`)];
  const changing: Item[] = [
    !match.tournament && [icon.Settings2, t("namesAndRules"), () => changeSetup(session)],
    !together && !noPoints && [icon.Diff, t("addPoints"), () => addPoints(session)],
    filmed && match.editable.includes("edges") && [icon.User, t("live.whoStarted"), () => askStarter(session)],
    [icon.Flag, t("endMatch"), () => endMatch(session)],
    ending && [icon.Play, t("playOn"), () => session.edit(ending.id, { struck: true })],
  ];
  const deleteFrames = () => confirmDelete(t("live.reallyDeleteFrames"), erase);
  return [
    [icon.SkipForward, t("replay.open"), inApp(`#replay/${id}`)],
    ...(may.write ? changing : []),
    [icon.History, t("changes"), () => showChanges(match)],
    [icon.Share2, t("sharePicture"), () => shareMatch(match)],
    networked && [icon.Link, t("shareLink"), () => show(t("shareLink"), <Sharing id={id} />)],
    Record && [icon.FileText, t("record.title"), () => show(t("record.title"), <Record match={match} />)],
    [icon.Download, t("exportCsv"), () => download(`matches/${id}/csv?language=${language}`)],
    filmed && may.browse && [icon.ImageOff, t("live.deleteFrames"), deleteFrames],
  ];
}
