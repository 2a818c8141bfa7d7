// The phones as BeeRush's deck. A face-down card is fetched only when its rightful viewer asks to see it.
/** @import { Session } from "../match/session.js" */
import { button, field, form, h, select, showDialog } from "../dom.js";
import { latestText, nameOf, sideOptions } from "../match/names.js";
import { buttonRow, note } from "../page/parts.js";
import { secretsOf } from "./seats.js";
import { t } from "./words.js";

export const cardText = ({ does, strokes }) => t(`card.${does}`, { n: strokes });
const face = (card) => h("p", { class: "playing-card" }, cardText(card));

/** @param {Session} session */
async function give(session, player) {
  const { giving } = await secretsOf(session, player);
  const rivals = sideOptions(session.match).filter(([other]) => other !== player);
  const to = ([rival, name]) =>
    button(t("putBefore", { name }), () => session.enter({ action: "give", player, rival }));
  session.dialog(t("topCard"), latestText, face(giving), buttonRow(rivals.map(to)));
}

/** @param {Session} session */
export async function showLook(session, player) {
  const { looked } = await secretsOf(session, player);
  const line = (name, cards) => cards.map((card) => h("li", { class: "row ends" }, name, h("b", {}, cardText(card))));
  const lines = [
    sideOptions(session.match).map(([holder, name]) => line(name, looked.table[holder])),
    line(t("topCard"), looked.top ? [looked.top] : []),
  ];
  showDialog(
    t("onlyFor", { name: nameOf(session.match, player) }),
    h("ul", { class: "stack" }, lines),
    note(t("closeThenPass")),
  );
}

/** @param {Session} session */
function swap(session, player, holders) {
  const { match } = session;
  const options = holders.map((holder) => [holder, nameOf(match, holder)]);
  const gets = (holder, at) =>
    field(
      t("getsCardOf", { name: nameOf(match, holder) }),
      select(options, holders[(at + 1) % holders.length], { name: `from-${holder}` }),
    );
  const save = (data) => {
    const sources = match.totals.map((_, each) => Number(data.get(`from-${each}`) ?? each));
    return session.enter({ action: "swap", player, sources });
  };
  session.dialog(
    t("swapCards"),
    latestText,
    form(save, holders.map(gets), h("button", { class: "main" }, t("swapCards"))),
  );
}

/** What the player who must act can do with the cards. @param {Session} session */
export function cardActions(session, player) {
  const { match } = session;
  const { step, cards } = match.choices;
  const holders = cards.flatMap((count, holder) => (count ? [holder] : []));
  const look = async () => {
    await session.enter({ action: "look", player });
    await showLook(session, player);
  };
  const turnUp = (holder) =>
    [...Array(cards[holder]).keys()].map((index) => {
      const label =
        step === "forced" ? t("turnUpNumber", { n: index + 1 }) : t("turnUpBefore", { name: nameOf(match, holder) });
      return button(label, () => session.enter({ action: "turn-up", player, holder, index }), {
        "data-key": `up-${holder}-${index}`,
      });
    });
  const actions = {
    turn: () => [
      button(t("swapCards"), () => swap(session, player, holders), {
        disabled: holders.length < 2,
        "data-key": "swap",
      }),
      button(t("lookAtCards"), look, { "data-key": "look" }),
    ],
    give: () =>
      button(t("seeTopCard", { name: nameOf(match, player) }), () => give(session, player), {
        class: "main",
        "data-key": "give",
      }),
    forced: () => turnUp(player),
    closing: () => holders.map(turnUp),
  };
  return step in actions && buttonRow(actions[step]());
}
