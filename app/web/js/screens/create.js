// The form for a new table.
/** @import * as Api from "paizhuo" */
/** @import { Content } from "../ui/dom.js" */
import { host } from "../api/seating.js";
import { GAMES } from "../games/index.js";
import { h, redraw } from "../ui/dom.js";
import { t } from "../ui/language.js";
import { explain } from "../ui/toast.js";
import { goToTable, myName } from "./parts.js";

/** @type {Api.Game} */
let game = "doudizhu";
let refusal = "";
let isSending = false;

const dialog = () => document.querySelector("dialog");

/** @param {Api.Game} name */
export function openCreateDialog(name) {
  [game, refusal] = [name, ""];
  redraw();
  queueMicrotask(() => dialog()?.showModal());
}

/** Each control's value is the JSON of its field. @param {FormData} form @returns {Api.TableSetup} */
function readSetup(form) {
  const read = (/** @type {string} */ name) => JSON.parse(String(form.get(name) ?? false));
  const common = {
    ...Object.fromEntries(
      ["rounds", "bots", "botLevel", "turnSeconds", "pace", "advice", "listed"].map((name) => [name, read(name)]),
    ),
    seed: String(form.get("seed")).trim() || null,
  };
  if (game === "mahjong") return { game, ...common };
  return {
    game,
    ...common,
    rules: { bidding: read("bidding"), doubling: read("doubling"), maxMultiplier: read("maxMultiplier") },
  };
}

/** @param {SubmitEvent & { target: HTMLFormElement }} event */
async function submit(event) {
  event.preventDefault();
  isSending = true;
  redraw();
  try {
    goToTable(await host(readSetup(new FormData(event.target)), myName()));
  } catch (error) {
    refusal = explain(error);
  } finally {
    isSending = false;
    redraw();
  }
}

/** @param {string} name @param {string} label @param {[value: unknown, text?: Content][]} choices The first is the default. */
function choice(name, label, choices) {
  const options = choices.map(([value, text]) => h("option", { value: JSON.stringify(value) }, text ?? String(value)));
  return h("label", label, h("select", { name }, options));
}

/** @param {string} name @param {string} label */
const tick = (name, label) => h("label.tick", h("input", { type: "checkbox", name, value: "true" }), label);

export function createDialog() {
  const { seats, name } = GAMES[game];
  const seconds = (/** @type {number} */ count) => t(`${count} seconds`, `${count} 秒`);
  return h(
    "dialog.sheet",
    { "aria-labelledby": "create-title" },
    h(
      "form",
      { key: game, onsubmit: submit },
      h("h2", { id: "create-title" }, t(`New ${name()} table`, `创建${name()}牌桌`)),
      choice("rounds", t("Rounds", "局数"), [[4], [1], [8], [16]]),
      choice("turnSeconds", t("Clock", "每步限时"), [
        [30, seconds(30)],
        [15, seconds(15)],
        [60, seconds(60)],
        [null, t("None", "不限时")],
      ]),
      choice(
        "bots",
        t("Bots", "电脑玩家"),
        Array.from({ length: seats + 1 }, (_, count) => [
          count,
          count < seats ? count : t("All: just watch", "全部（观战）"),
        ]),
      ),
      choice("botLevel", t("Bot level", "电脑水平"), [
        ["strong", t("Strong", "高手")],
        ["easy", t("Easy", "新手")],
      ]),
      game === "doudizhu" && [
        choice("bidding", t("Bidding", "叫牌"), [
          ["points", t("Points", "叫分")],
          ["rob", t("Call and rob", "抢地主")],
        ]),
        choice("maxMultiplier", t("Multiplier cap", "封顶"), [[null, t("None", "不封顶")], [8], [16], [32]]),
      ],
      choice("pace", t("Pace", "节奏"), [
        ["human", t("Human", "正常")],
        ["instant", t("Instant", "极速")],
      ]),
      h(
        "label",
        t("Seed", "随机种子"),
        h("input", { name: "seed", maxlength: 256, placeholder: t("Secret deals", "留空则保密") }),
      ),
      game === "doudizhu" && tick("doubling", t("Players may double", "允许加倍")),
      tick("advice", t("Players may ask the bot", "允许问电脑")),
      tick("listed", t("List it in the lobby", "在大厅公开")),
      refusal !== "" && h("p.refusal", { role: "alert" }, refusal),
      h(
        "footer",
        h("button", { type: "button", onclick: () => dialog()?.close() }, t("Cancel", "取消")),
        h("button.primary", { disabled: isSending }, t("Create", "创建")),
      ),
    ),
  );
}
