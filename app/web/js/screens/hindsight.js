// The frame around a finished round's replay or check: links to the other rounds, and a call back to the live table.
/** @import * as Api from "paizhuo" */
/** @import { Screen } from "../main.js" */
/** @import { Visit } from "./visit.js" */
import { countdown } from "../ui/countdown.js";
import { h } from "../ui/dom.js";
import { t } from "../ui/language.js";
import { roundLink, tableLink } from "./parts.js";

/** @typedef {"replay" | "verify"} Page */

/** @param {Visit} visit @param {number} round @param {Page} page @param {Screen} screen @returns {Screen} */
export const inHindsight = (visit, round, page, screen) => ({
  ...screen,
  tools: () => [
    visit.table && roundPicker(visit.table, round, page),
    page === "replay"
      ? h("a.tool", { href: roundLink(visit.id, round, "verify") }, t("Verify", "验证"))
      : h("a.tool", { href: roundLink(visit.id, round, "replay") }, t("Replay", "回放")),
    h("a.tool", { href: tableLink(visit.id) }, t("Table", "牌桌")),
  ],
  view: () => [h("div.summons", { role: "status" }, summons(visit)), screen.view()],
});

/** @param {Api.TableView} table @param {number} round @param {Page} page */
function roundPicker({ id, roundNumber, status }, round, page) {
  const played = status === "playing" ? roundNumber - 1 : roundNumber;
  const step = (/** @type {number} */ to, /** @type {string} */ arrow, /** @type {string} */ name) =>
    to >= 1 && to <= played
      ? h("a.tool.step", { key: name, href: roundLink(id, to, page), "aria-label": name, title: name }, arrow)
      : h("span.tool.step", { "aria-hidden": true }, arrow);
  return (
    played > 1 && [
      step(round - 1, "‹", t("Round before", "上一局")),
      h("span.progress", h("span.roomy", t("Round ", "第 ")), `${round}/${played}`, t("", " 局")),
      step(round + 1, "›", t("Round after", "下一局")),
    ]
  );
}

/** @param {Visit} visit */
function summons(visit) {
  const { table, question, deadline } = visit;
  const call = (/** @type {string} */ reason, /** @type {number | null} */ until) =>
    h("a", { href: tableLink(visit.id) }, countdown(until), h("b", reason), t("Back to the table →", "返回牌桌 →"));
  if (question) return call(t("Your turn", "轮到你了"), deadline);
  if (table?.status === "playing")
    return call(t(`Round ${table.roundNumber} has begun`, `第 ${table.roundNumber} 局已开始`), null);
  return table?.status === "waiting" && deadline !== null && call(t("Next round soon", "下一局即将开始"), deadline);
}
