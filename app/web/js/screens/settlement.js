// How a round ended, who paid whom and why, and what to do next.
/** @import * as Api from "paizhuo" */
/** @import { Visit } from "./visit.js" */
import { GAMES } from "../games/index.js";
import { attempt } from "../ui/attempt.js";
import { countdown } from "../ui/countdown.js";
import { h } from "../ui/dom.js";
import { keyButton } from "../ui/keyboard.js";
import { t } from "../ui/language.js";
import { avatar, playerName, signed } from "../ui/players.js";
import { roundLink } from "./parts.js";

/** @param {Api.Settlement} settled @param {Pick<Api.TableView, "game" | "seat" | "seats" | "rounds">} table */
export function settlement({ winners, scores, totals, payments, details }, { game: name, seat: me, seats, rounds }) {
  const game = GAMES[name];
  const score = (/** @type {Api.SeatInfo} */ seat) =>
    h(
      "li",
      { "data-sign": Math.sign(scores[seat.seat]) },
      avatar(seat),
      playerName(seat),
      h("b", signed(scores[seat.seat])),
      rounds > 1 && h("small.muted", t("Total ", "累计 "), signed(totals[seat.seat])),
    );
  const payment = (/** @type {Api.Payment} */ paid) =>
    h(
      "li",
      h("span", playerName(seats[paid.payer]), " → ", playerName(seats[paid.payee])),
      h("small.muted", game.reason(paid, details)),
      h("b", paid.amount),
    );
  return [
    h("h2", me !== null && winners.includes(me) && h("small", t("You win!", "你赢了！")), game.headline(details)),
    game.summary(details, seats),
    h("ul.scores", seats.map(score)),
    payments.length > 0 && h("ul.payments", payments.map(payment)),
  ];
}

/** @param {Visit} visit @param {Api.TableView} table */
export function nextSteps(visit, table) {
  return h(
    "footer",
    h("a.button", { href: roundLink(table.id, table.roundNumber, "replay") }, t("Replay", "回放")),
    h("a.button", { href: roundLink(table.id, table.roundNumber, "verify") }, t("Verify this deal", "验证发牌")),
    carryOn(visit, table),
  );
}

/** @param {Visit} visit @param {Api.TableView} table */
function carryOn(visit, table) {
  if (table.status === "finished") {
    return keyButton(
      "button.primary",
      "N",
      { onclick: attempt(() => visit.playAgain(table)) },
      t("Play again", "再来一局"),
    );
  }
  if (table.seats.every((seat) => seat.ready)) return h("p.keep", t("Next round soon", "下一局即将开始"));
  const isReady = table.seat === null || table.seats[table.seat].ready;
  return [
    isReady
      ? h("p.keep", t("Waiting for the others…", "等待其他玩家…"))
      : keyButton("button.primary", "N", { onclick: attempt(() => visit.getReady(table)) }, t("Next round", "下一局")),
    countdown(visit.deadline),
  ];
}
