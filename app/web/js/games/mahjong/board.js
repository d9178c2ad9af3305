/** @import * as Api from "paizhuo" */
/** @typedef {import("../index.js").Scene<Api.MahjongRound>} Scene */
import { countdown } from "../../ui/countdown.js";
import { h } from "../../ui/dom.js";
import { t } from "../../ui/language.js";
import { plate, sideOf } from "../../ui/players.js";
import { Hand } from "./hand.js";
import { meldRow, tile, tileRow } from "./tiles.js";

const SEATS = [0, 1, 2, 3];

export function createBoard() {
  const hand = new Hand();
  return {
    /** @param {Scene} scene */
    draw(scene) {
      const { round, bottom, openHands } = scene;
      const others = SEATS.filter((seat) => seat !== bottom);
      return h(
        "div.board.mahjong",
        h(
          "div.field",
          h(
            "div.square",
            compass(scene),
            SEATS.map((seat) => river(scene, seat)),
            others.map((seat) =>
              h("div.rack", { "data-side": sideOf(seat, scene) }, concealed(scene, seat), melds(round, seat)),
            ),
          ),
          others.map((seat) => plate(scene, seat, role(round, seat))),
        ),
        h(
          "div.own",
          plate(scene, bottom, role(round, bottom)),
          melds(round, bottom),
          round.hand && !openHands ? hand.draw(scene, round.hand) : h("div.shown", concealed(scene, bottom)),
        ),
      );
    },
  };
}

/** @param {Api.MahjongRound} round @param {number} seat */
const role = (round, seat) => seat === round.dealer && h("span.role.leading", t("Dealer", "庄"));

/** @param {Scene} scene @param {number} seat */
const concealed = ({ round, openHands }, seat) => tileRow(openHands?.[seat] ?? Array(round.handSizes[seat]).fill(null));

/** @param {Api.MahjongRound} round @param {number} seat */
const melds = (round, seat) => h("div.melds", round.melds[seat].map(meldRow));

/** A seat's discards. @param {Scene} scene @param {number} seat */
function river(scene, seat) {
  const { discards, lastDiscard } = scene.round;
  const latest = lastDiscard?.seat === seat ? discards[seat].length - 1 : -1;
  const tiles = discards[seat].map((code, index) => tile(code, { "data-latest": index === latest }));
  return h("div.river", { "data-side": sideOf(seat, scene) }, tiles);
}

/** The winds, whose turn it is, and the tiles left to draw. @param {Scene} scene */
function compass(scene) {
  const { round, deadline } = scene;
  const winds = SEATS.map((seat) => {
    const wind = (seat - round.dealer + 4) % 4;
    return h(
      "span.wind",
      { "data-side": sideOf(seat, scene), "aria-current": round.turn === seat },
      h("span", t("ESWN"[wind], "東南西北"[wind])),
    );
  });
  const isOthersTurn = round.turn !== null && round.turn !== round.seat;
  return h(
    "div.compass",
    winds,
    h("p", h("b", round.wallCount), h("small", t("tiles left", "余牌")), isOthersTurn && countdown(deadline)),
  );
}
