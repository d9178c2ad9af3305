/** @import * as Api from "paizhuo" */
/** @import { Game } from "../index.js" */
import { h } from "../../ui/dom.js";
import { t } from "../../ui/language.js";
import { createBoard } from "./board.js";
import { DECK, fan } from "./cards.js";
import { describe } from "./words.js";

/** @type {Game<Api.DoudizhuRound, Api.DoudizhuResult>} */
export const doudizhu = {
  name: () => t("Doudizhu", "斗地主"),
  blurb: () => t("Three players. Two peasants against the landlord.", "三人对局，两个农民斗一个地主。"),
  seats: 3,
  handSize: 17,
  deck: DECK,
  cover: ["ddz-♣-Q", "ddz-♦-K", "ddz-♠-A", "ddz-SJ", "ddz-BJ"],
  show: fan,
  createBoard,
  describe,
  shout: (action) => action.type === "play" && /^(bomb|rocket|airplane)/.test(action.kind) && describe(action),
  headline: (result) => (result.landlordWon ? t("The landlord wins", "地主胜利") : t("The peasants win", "农民胜利")),

  summary({ bid, bombs, spring, multiplier }) {
    const factors = [
      t(`Bid ${bid}`, `底分 ${bid}`),
      bombs > 0 && t(`Bombs ×${2 ** bombs}`, `炸弹 ×${2 ** bombs}`),
      spring === "spring" && t("Spring ×2", "春天 ×2"),
      spring === "antiSpring" && t("Anti-spring ×2", "反春 ×2"),
      multiplier < 2 ** (bombs + (spring ? 1 : 0)) && t(`Capped at ×${multiplier}`, `封顶 ×${multiplier}`),
    ];
    return h(
      "ul.chips",
      factors.map((factor) => factor && h("li", factor)),
    );
  },

  reason({ payer, payee }, { bid, multiplier, landlord, doubles }) {
    const doubled = doubles[payer === landlord ? payee : payer];
    const factors = [
      t(`bid ${bid}`, `底分 ${bid}`),
      t(`multiplier ${multiplier}`, `倍数 ${multiplier}`),
      doubled && t("doubled 2", "加倍 2"),
      doubled && doubles[landlord] && t("doubled back 2", "地主加倍 2"),
    ];
    return factors.filter(Boolean).join(" × ");
  },
};
