// A live table: the board, and whatever lies over it.
/** @import * as Api from "paizhuo" */
/** @import { Board, Scene } from "../games/index.js" */
/** @import { Screen } from "../main.js" */
/** @import { Visit } from "./visit.js" */
import { GAMES } from "../games/index.js";
import { attempt } from "../ui/attempt.js";
import { h, redraw } from "../ui/dom.js";
import { keyButton } from "../ui/keyboard.js";
import { t } from "../ui/language.js";
import { asPlayedBy, nameOf, sideOf } from "../ui/players.js";
import { explain } from "../ui/toast.js";
import { notice, spinner } from "./parts.js";
import { hostButton, inviteButton, room } from "./room.js";
import { nextSteps, settlement } from "./settlement.js";

/** @param {Visit} visit @returns {Screen} */
export function openTable(visit) {
  visit.news = undefined; // What happened behind another screen is not shouted now.
  /** Each round has a board of its own, so no selection carries over. @type {Board[]} */
  const boards = [];
  /** The round whose settlement was moved aside, to look at the table. */
  let peekingAt = 0;

  /** @param {Api.TableView} table */
  function stage(table) {
    const me = table.seat === null ? undefined : table.seats[table.seat];
    const needsPlayers = table.status === "waiting" && table.seats.some((seat) => seat.name === null);
    if (!table.round)
      return table.status === "waiting" ? room(visit, table) : notice(t("This table has closed.", "这张牌桌已解散。"));
    if (needsPlayers && (me?.ready ?? true)) return room(visit, table);

    const { deadline, question } = visit;
    const played = table.settlement ? asPlayedBy(table, table.settlement.names) : table;
    const scene = {
      table: played,
      round: table.round,
      bottom: table.seat ?? 0,
      openHands: table.settlement?.hands,
      deadline,
      question,
    };
    const board = (boards[table.roundNumber] ??= GAMES[table.game].createBoard());
    const isPeeking = peekingAt === table.roundNumber;
    const peek = () => {
      peekingAt = isPeeking ? 0 : table.roundNumber;
      redraw();
    };
    return [
      board.draw(scene),
      announcements(visit, scene),
      table.settlement &&
        h(
          "section.sheet.settlement",
          { "data-folded": isPeeking, "aria-label": t("Settlement", "结算") },
          h(
            "button.tool.fold",
            { onclick: peek },
            isPeeking ? t("Show the result", "查看结算") : t("See the table", "看牌桌"),
          ),
          !isPeeking && [
            settlement(table.settlement, { ...played, seat: visit.seatIn(table.roundNumber) }),
            nextSteps(visit, table),
          ],
        ),
    ];
  }

  return {
    tools: () => (visit.table ? tools(visit, visit.table) : []),
    view() {
      if (visit.refusal) return notice(explain(visit.refusal));
      return h(
        "div.stage",
        visit.table ? stage(visit.table) : spinner(),
        !visit.isOnline && h("p.offline", { role: "status" }, t("Reconnecting…", "正在重新连接…")),
      );
    },
  };
}

/** A shout over the seat that did something notable, and every action for screen readers.
 * @param {Visit} visit @param {Scene} scene */
function announcements({ news, question }, scene) {
  const game = GAMES[scene.table.game];
  const uses = news?.uses ?? [];
  const spoken = uses.map(({ seat, action }) => `${nameOf(scene.table.seats[seat])}: ${game.describe(action)}. `);
  return [
    h("p.spoken", { "aria-live": "polite" }, spoken, question && t("Your turn.", "轮到你了。")),
    uses.map(({ seat, action }) => {
      const shout = game.shout(action);
      return shout && h("b.shout", { key: news?.id, "data-side": sideOf(seat, scene), "aria-hidden": true }, shout);
    }),
  ];
}

/** @param {Visit} visit @param {Api.TableView} table */
function tools(visit, table) {
  const { seat, status, roundNumber, rounds } = table;
  const progress =
    roundNumber > 0 &&
    rounds > 1 &&
    h("span.progress", h("span.roomy", t("Round ", "第 ")), `${roundNumber}/${rounds}`, t("", " 局"));
  if (status === "finished") return progress;
  if (seat === null)
    return [progress, h("span.progress", t("Watching", "观战中")), inviteButton(table), hostButton(visit, table)];

  const { autoplay } = table.seats[seat];
  const warning = t("Leave? A bot will finish the round for you.", "确定离开？本局将由电脑替你打完。");
  const leave = attempt(async () => (status !== "playing" || confirm(warning)) && visit.leave(seat));
  const switchAutoplay = attempt(() => visit.setAutoplay(!autoplay));
  return [
    progress,
    roundNumber > 0 &&
      keyButton("button.tool", "A", { "aria-pressed": autoplay, onclick: switchAutoplay }, t("Autoplay", "托管")),
    inviteButton(table),
    hostButton(visit, table),
    h("button.tool", { onclick: leave }, t("Leave", "离开")),
  ];
}
