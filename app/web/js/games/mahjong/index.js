/** @import * as Api from "paizhuo" */
/** @import { Game } from "../index.js" */
import { h } from "../../ui/dom.js";
import { t } from "../../ui/language.js";
import { playerName } from "../../ui/players.js";
import { createBoard } from "./board.js";
import { readTiles, tile, tileRow, WALL } from "./tiles.js";
import { describe, PATTERNS, REASONS, verb } from "./words.js";

/** @type {Game<Api.MahjongRound, Api.MahjongResult>} */
export const mahjong = {
  name: () => t("Mahjong", "麻将"),
  blurb: () => t("Four players, 推倒胡 rules. Pung, kong and win.", "四人推倒胡，可碰可杠，一炮多响。"),
  seats: 4,
  handSize: 13,
  deck: WALL,
  cover: readTiles("1s 5p 8m 67z"),
  show: tileRow,
  createBoard,
  describe,
  shout: (action) => action.type !== "discard" && verb(action),

  headline({ wins }) {
    if (wins.length === 0) return t("The wall ran out", "流局");
    if (wins.length === 1) return t(...REASONS[wins[0].kind]);
    return t(`${wins.length} winners on one tile`, wins.length === 2 ? "一炮双响" : "一炮三响");
  },

  summary({ wins }, seats) {
    if (wins.length === 0) return h("p.muted", t("Nobody pays, not even for kongs.", "无人胡牌，杠分不计。"));
    return wins.map((win) => {
      const patterns = win.patterns.length
        ? win.patterns.map((name) => t(...PATTERNS[name]))
        : [t("Plain hand", "平胡")];
      return h(
        "div.win",
        h(
          "header",
          playerName(seats[win.seat]),
          tile(win.tile),
          h(
            "ul.chips",
            patterns.map((name) => h("li", name)),
          ),
        ),
        h(
          "div.melds",
          win.sets.map((set) => tileRow(set.tiles)),
        ),
      );
    });
  },

  reason({ reason, payee, amount }, { wins }) {
    const win = wins.find(({ seat, kind }) => seat === payee && kind === reason);
    const words = t(...REASONS[reason]);
    if (!win) return words;
    const hand = win.value > 1 ? t("big hand", "大胡") : t("plain hand", "平胡");
    return `${words} ${amount / win.value} × ${hand} ${win.value}`;
  },
};
