// Small pieces that several screens use.
/** @import * as Api from "paizhuo" */
/** @import { Content } from "../ui/dom.js" */
import { h, redraw } from "../ui/dom.js";
import { t } from "../ui/language.js";
import { explain } from "../ui/toast.js";

/** The address of a table. It is also the invitation, so it holds the id and nothing else. @param {string} id */
export const tableLink = (id) => `#/table/${id}`;

/** @param {string} id @param {number} round @param {"replay" | "verify"} page */
export const roundLink = (id, round, page) => `${tableLink(id)}/round/${round}${page === "verify" ? "/verify" : ""}`;

/** @param {string} id */
export const goToTable = (id) => location.assign(tableLink(id));

export const myName = () => localStorage.getItem("paizhuo.name")?.trim() || t("Guest", "游客");

export function nameField() {
  const input = h("input", {
    name: "name",
    maxlength: 40,
    autocomplete: "nickname",
    placeholder: t("Guest", "游客"),
    value: localStorage.getItem("paizhuo.name"),
    oninput: (/** @type {{ target: HTMLInputElement }} */ { target }) =>
      localStorage.setItem("paizhuo.name", target.value),
  });
  return h("label.who", t("Your name", "你的名字"), input);
}

/** What someone should know before sitting down. @param {Api.TableSummary} table */
export function tableFacts({ rules, rounds, turnSeconds, dealing, advice }) {
  const house = /** @type {Api.DoudizhuRules} */ (rules);
  const facts = [
    t(rounds === 1 ? "1 round" : `${rounds} rounds`, `${rounds} 局`),
    turnSeconds ? t(`${turnSeconds} s a turn`, `每步 ${turnSeconds} 秒`) : t("No clock", "不限时"),
    house.bidding === "rob" && t("Call and rob", "抢地主"),
    house.doubling && t("Doubling", "可加倍"),
    house.maxMultiplier && t(`Cap ×${house.maxMultiplier}`, `封顶 ×${house.maxMultiplier}`),
    advice && t("Bot advice", "可问电脑"),
  ];
  return h(
    "ul.chips",
    facts.map((fact) => fact && h("li", fact)),
    dealing === "secret"
      ? h("li", t("Secret deal", "保密发牌"))
      : h("li.warning", t("The creator may know the cards", "房主可能知道牌")),
  );
}

/** @param {string} text */
export const notice = (text) =>
  h("section.sheet.notice", h("h1", text), h("a.button", { href: "#/" }, t("Back to the lobby", "返回大厅")));

export const spinner = () => h("div.spinner", { role: "status", "aria-label": t("Loading", "加载中") });

/**
 * A view that shows a spinner, and then the result or why there is none.
 * @template T @param {Promise<T>} promise @param {(result: T) => Content} view @returns {() => Content}
 */
export function whenLoaded(promise, view) {
  /** @type {() => Content} */
  let current = spinner;
  promise
    .then(
      (result) => (current = () => view(result)),
      (error) => (current = () => notice(explain(error))),
    )
    .then(redraw);
  return () => current();
}
