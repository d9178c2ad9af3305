/** @import { SeatInfo, TableView } from "paizhuo" */
/** @import { Scene } from "../games/index.js" */
/** @import { Content } from "./dom.js" */
import { h } from "./dom.js";
import { t } from "./language.js";

/** @param {SeatInfo} seat */
export function nameOf(seat) {
  return seat.bot ? t(`Bot ${seat.seat}`, `电脑 ${seat.seat}`) : (seat.name ?? t("Free seat", "空位"));
}

/** The table with those who played a round, whoever sits there now.
 * @param {TableView} table @param {string[]} names @returns {TableView} */
export function asPlayedBy(table, names) {
  const seats = table.seats.map((seat, index) =>
    seat.name === names[index] ? seat : { ...seat, name: names[index], bot: false, left: true },
  );
  return { ...table, seats };
}

/** `bdi` keeps a right-to-left name from turning the text around it. @param {SeatInfo} seat */
export const playerName = (seat) => h("bdi.name", nameOf(seat));

/** @param {SeatInfo} seat */
export function avatar(seat) {
  const [first] = new Intl.Segmenter().segment(seat.name?.trim() ?? "");
  const look = { "data-seat": seat.seat, "data-bot": seat.bot, "data-free": !first, "aria-hidden": true };
  return h("span.avatar", look, !seat.bot && first?.segment.toUpperCase());
}

/** @param {number} points */
export const signed = (points) => (points > 0 ? `+${points}` : points < 0 ? `−${-points}` : "0");

/** Play passes to the next higher seat, which sits on the right.
 * @param {number} seat @param {Pick<Scene, "table" | "bottom">} scene */
export function sideOf(seat, { table, bottom }) {
  const sides = table.seats.length === 3 ? ["bottom", "right", "left"] : ["bottom", "right", "top", "left"];
  return sides[(seat - bottom + sides.length) % sides.length];
}

/** A player's nameplate at the table. @param {Scene} scene @param {number} number @param {Content} role */
export function plate(scene, number, role) {
  const seat = scene.table.seats[number];
  const state = scene.table.status !== "finished" && !scene.replaying && stateOf(seat);
  const hasTurn = scene.round.turn === number;
  return h(
    "div.plate",
    { "data-side": sideOf(number, scene), "aria-current": hasTurn },
    avatar(seat),
    h(
      "div",
      playerName(seat),
      h("small", role, !scene.replaying && h("span.total", signed(scene.table.totals[number]), t(" pts", " 分"))),
    ),
    state && h("span.state", state),
  );
}

/** @param {SeatInfo & { connected: boolean }} seat */
export function stateOf(seat) {
  if (seat.left) return t("Left", "已离开");
  if (seat.autoplay) return t("Autoplay", "托管");
  return seat.name !== null && !seat.bot && !seat.connected && t("Offline", "离线");
}
