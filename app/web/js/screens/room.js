// A table that is waiting for players.
/** @import * as Api from "paizhuo" */
/** @import { Visit } from "./visit.js" */
import { endTable, leaveSeat } from "../api/routes.js";
import { GAMES } from "../games/index.js";
import { attempt } from "../ui/attempt.js";
import { countdown } from "../ui/countdown.js";
import { h } from "../ui/dom.js";
import { t } from "../ui/language.js";
import { avatar, playerName, signed, stateOf } from "../ui/players.js";
import { toast } from "../ui/toast.js";
import { nameField, tableFacts, tableLink } from "./parts.js";

/** @param {Api.TableView} table */
const invitation = (table) => location.origin + location.pathname + tableLink(table.id);

/** @param {Api.TableView} table */
async function copyInvitation(table) {
  try {
    await navigator.clipboard.writeText(invitation(table));
    toast(t("Link copied. Anyone who has it can join or watch.", "链接已复制，拿到链接的人可以入座或观战。"));
  } catch {
    prompt(t("Copy this link", "请复制链接"), invitation(table)); // Plain http has no clipboard.
  }
}

/** @param {Api.TableView} table */
export const inviteButton = (table) =>
  h("button.tool.roomy", { onclick: () => copyInvitation(table) }, t("Share", "分享"));

/** @param {Visit} visit @param {Api.TableView} table */
export function hostButton({ hostToken }, table) {
  const isLastRound = table.status === "playing" && table.roundNumber === table.rounds;
  if (table.closing) return h("span.progress", t("Last round", "最后一局"));
  if (!hostToken || isLastRound) return null;
  const warning = t(
    "End this table for everyone? A round in play is finished first.",
    "解散牌桌？进行中的一局会先打完。",
  );
  return h(
    "button.tool",
    { onclick: attempt(async () => confirm(warning) && endTable(table.id, hostToken)) },
    t("End", "解散"),
  );
}

/** @param {Visit} visit @param {Api.TableView} table */
export function room(visit, table) {
  const link = h("input", {
    readonly: true,
    value: invitation(table),
    "aria-label": t("Invitation link", "邀请链接"),
    onfocus: (/** @type {{ target: HTMLInputElement }} */ { target }) => target.select(),
  });
  const botsAt = table.roundNumber === 0 && visit.deadline;
  const total = (/** @type {Api.SeatView} */ { seat }) =>
    table.roundNumber > 0 && h("b.total", signed(table.totals[seat]), t(" pts", " 分"));
  return h(
    "section.sheet.room",
    h("h1", GAMES[table.game].name(), h("small", t("Waiting for players", "等待玩家加入"))),
    tableFacts(table),
    table.seat === null && nameField(),
    h(
      "ul.seats",
      table.seats.map((seat) => h("li", avatar(seat), playerName(seat), total(seat), seatActions(visit, table, seat))),
    ),
    botsAt && h("p.filling", countdown(botsAt), t("Then bots take the free seats.", "之后由电脑补齐空位。")),
    h("div.invite", link, h("button", { onclick: () => copyInvitation(table) }, t("Copy link", "复制链接"))),
  );
}

/** @param {Visit} visit @param {Api.TableView} table @param {Api.SeatView} occupant */
function seatActions(visit, table, occupant) {
  const { hostToken } = visit;
  const { seat } = occupant;
  if (occupant.name === null) {
    return [
      visit.mayAddBots && h("button", { onclick: attempt(() => visit.addBot(seat)) }, t("Add a bot", "添加电脑")),
      table.seat === null &&
        h("button.primary", { onclick: attempt(() => visit.sit(table, seat)) }, t("Sit here", "入座")),
    ];
  }
  if (seat === table.seat) return h("small.muted", t("You", "你"));
  return [
    h("small.muted", stateOf(occupant) || (occupant.ready ? t("Ready", "已准备") : t("Not ready", "未准备"))),
    hostToken &&
      h("button.quiet", { onclick: attempt(() => leaveSeat(table.id, hostToken, seat)) }, t("Remove", "移出")),
  ];
}
