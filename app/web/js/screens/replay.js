// A finished round, step by step, with every hand open.
/** @import * as Api from "paizhuo" */
/** @import { Screen } from "../main.js" */
/** @import { Visit } from "./visit.js" */
import { getRound, getTable, replayRound } from "../api/routes.js";
import { GAMES } from "../games/index.js";
import { h, redraw } from "../ui/dom.js";
import { keyButton } from "../ui/keyboard.js";
import { t } from "../ui/language.js";
import { asPlayedBy, playerName } from "../ui/players.js";
import { inHindsight } from "./hindsight.js";
import { whenLoaded } from "./parts.js";

const STEP_MS = 900;

/** @param {Visit} visit @param {number} number @returns {Screen} */
export function openReplay(visit, number) {
  const { id } = visit;
  let [at, timer] = [0, 0];
  const bottom = visit.seatIn(number) ?? 0;

  async function load() {
    const [table, { names }, { steps }] = await Promise.all([
      getTable(id),
      getRound(id, number),
      replayRound(id, number),
    ]);
    return { table: asPlayedBy(table, names), steps, board: GAMES[table.game].createBoard() };
  }

  /** @param {number} step */
  function pauseAt(step) {
    clearInterval(timer);
    [at, timer] = [step, 0];
    redraw();
  }

  /** @param {number} last */
  function run(last) {
    pauseAt(at % last);
    timer = setInterval(() => (++at === last ? pauseAt(last) : redraw()), STEP_MS);
  }

  /** @param {number} last */
  function transport(last) {
    const slide = (/** @type {{ target: HTMLInputElement }} */ { target }) => pauseAt(target.valueAsNumber);
    const stepButton = (/** @type {string} */ key, /** @type {number} */ to, /** @type {string} */ text) =>
      keyButton("button", key, { onclick: () => pauseAt(to), disabled: to < 0 || to > last }, text);
    return [
      stepButton("ArrowLeft", at - 1, t("Back", "上一步")),
      keyButton(
        "button.primary",
        "P",
        { onclick: () => (timer ? pauseAt(at) : run(last)) },
        timer ? t("Pause", "暂停") : t("Play", "播放"),
      ),
      stepButton("ArrowRight", at + 1, t("Forward", "下一步")),
      h("input", { type: "range", max: last, value: at, oninput: slide, "aria-label": t("Step", "步数") }),
    ];
  }

  return inHindsight(visit, number, "replay", {
    close: () => clearInterval(timer),
    view: whenLoaded(load(), ({ table, steps, board }) => {
      const { answer, hands } = steps[at];
      const round = withKongsShown(steps[at].round, steps[steps.length - 1].round);
      const caption = answer
        ? [playerName(table.seats[answer.seat]), GAMES[table.game].describe(answer.action)]
        : t("The deal", "发牌");
      return [
        h("div.stage", board.draw({ table, round, bottom, openHands: hands, replaying: true })),
        h(
          "div.transport",
          transport(steps.length - 1),
          h("p", { "aria-live": "polite" }, h("small.muted", `${at}/${steps.length - 1}`), caption),
        ),
      ];
    }),
  });
}

/** A step has the spectator's view, in which concealed kongs show only at the end.
 * @param {Api.Round} round @param {Api.Round} last @returns {Api.Round} */
function withKongsShown(round, last) {
  if (round.game !== "mahjong" || last.game !== "mahjong") return round;
  const melds = round.melds.map((own, seat) => own.map((meld, index) => (meld.tile ? meld : last.melds[seat][index])));
  return { ...round, melds };
}
