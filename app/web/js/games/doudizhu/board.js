/** @import * as Api from "paizhuo" */
/** @typedef {import("../index.js").Scene<Api.DoudizhuRound>} Scene */
import { countdown } from "../../ui/countdown.js";
import { h } from "../../ui/dom.js";
import { t } from "../../ui/language.js";
import { plate, sideOf } from "../../ui/players.js";
import { bodyFirst, card, cardBack, DECK, evenRows, fan, rankOf, RANKS, strongestFirst } from "./cards.js";
import { Hand } from "./hand.js";
import { label } from "./words.js";

export function createBoard() {
  const hand = new Hand();
  return {
    /** @param {Scene} scene */
    draw(scene) {
      const { round, bottom, openHands } = scene;
      const seats = [0, 1, 2];
      return h(
        "div.board.doudizhu",
        h("div.overview", stakes(round), redeal(round) || counter(round)),
        seats.map((seat) => seat !== bottom && opponent(scene, seat)),
        seats.map((seat) => h("div.played", { "data-side": sideOf(seat, scene) }, lastAction(scene, seat))),
        h(
          "div.own",
          plate(scene, bottom, role(round, bottom)),
          round.hand && !openHands
            ? hand.draw(scene, round.hand)
            : h("div.shown", openHands ? fan(strongestFirst(openHands[bottom])) : backs(round.handSizes[bottom])),
        ),
      );
    },
  };
}

/** @param {number} count */
const backs = (count) => h("div.fan", { style: evenRows(count) }, Array.from({ length: count }, cardBack));

/** @param {Api.DoudizhuRound} round @param {number} seat */
function role(round, seat) {
  if (round.landlord === null) return null;
  const doubled = round.doubles[seat] ? " ×2" : "";
  if (round.landlord === seat) return h("span.role.leading", t("Landlord", "地主"), doubled);
  return h("span.role", t("Peasant", "农民"), doubled);
}

/** @param {Scene} scene @param {number} seat */
function opponent(scene, seat) {
  const count = scene.round.handSizes[seat];
  const size = { "data-few": count <= 2, role: "img", "aria-label": t(`${count} cards`, `${count} 张牌`) };
  return h(
    "div.opponent",
    { "data-side": sideOf(seat, scene) },
    plate(scene, seat, role(scene.round, seat)),
    scene.openHands
      ? fan(strongestFirst(scene.openHands[seat]))
      : h("div.stock", { style: `--count: ${count}` }, backs(count), h("b", size, count)),
  );
}

/** @param {Scene} scene @param {number} seat */
function lastAction({ round, deadline, question, bottom }, seat) {
  if (seat === bottom && question) return null;
  if (round.turn === seat) return seat === round.seat ? null : (countdown(deadline) ?? h("span.thinking", "···"));
  const hasPlayed = round.history.some((move) => move.seat === seat);
  const isCurrent =
    hasPlayed || round.phase === "bidding" || (round.phase === "doubling" && round.doubles[seat] !== null);
  const action = isCurrent && round.lastActions[seat];
  if (!action) return null;
  if (action.type !== "play") return h("span.said", label(action, round));
  const isBeaten = round.toBeat !== null && round.toBeat.seat !== seat;
  return h("div.play", { key: action.cards.join(), "data-beaten": isBeaten }, fan(bodyFirst(action.cards)));
}

/** @param {Api.DoudizhuRound} round */
function stakes(round) {
  const bottom = round.bottom?.map(card) ?? Array.from({ length: 3 }, cardBack);
  return h(
    "div.stakes",
    h("p", h("small", t("Bid", "底分")), h("b", round.bid || "–")),
    h("div.kitty", { role: "group", "aria-label": t("The bottom", "底牌") }, bottom),
    h("p", h("small", t("Multiplier", "倍数")), h("b", `×${round.multiplier}`)),
  );
}

/** @param {Api.DoudizhuRound} round */
function redeal({ phase, deals }) {
  const words = t(`Nobody bid. Deal ${deals} of 3`, `无人叫牌，第 ${deals}/3 次发牌`);
  return phase === "bidding" && deals > 1 && h("p.keep", { role: "status" }, words);
}

/** The card counter (记牌器): what is neither played nor in the viewer's hand. @param {Api.DoudizhuRound} round */
function counter(round) {
  const played = round.history.flatMap(({ action }) => (action.type === "play" ? action.cards : []));
  const seen = new Set([...played, ...(round.hand ?? [])]);
  /** @type {Record<string, string>} */
  const jokers = { BJ: t("BJ", "大"), SJ: t("SJ", "小") };
  return h(
    "dl.counter",
    { "aria-label": t("Cards still out", "记牌器"), title: t("Cards still out", "记牌器") },
    RANKS.toReversed().map((rank) => {
      const left = DECK.filter((id) => rankOf(id) === rank && !seen.has(id)).length;
      return h("div", { "data-left": left }, h("dt", jokers[rank] ?? rank), h("dd", left));
    }),
  );
}
