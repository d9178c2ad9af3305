/** @import { ProblemCode } from "paizhuo" */
/** @import { Words } from "./language.js" */
import { Refusal } from "../api/request.js";
import { h, redraw } from "./dom.js";
import { t } from "./language.js";

/** The refusals that a player can run into. Any other shows the server's own `detail`.
 * @type {Partial<Record<ProblemCode, Words>>} */
const REFUSALS = {
  bad_token: ["That seat is no longer yours.", "这个座位已经不是你的了。"],
  not_found: ["There is no such table or round. Check the link.", "找不到这张牌桌或这一局，请检查链接。"],
  hint_closed: ["Too late: play has moved on.", "晚了一步，牌局已经继续。"],
  table_full: ["Every seat is taken. You can still watch.", "座位已满，你仍可以观战。"],
  seat_taken: ["That seat has just been taken. Choose another.", "这个座位刚被占用，请换一个。"],
  rate_limited: ["Too many requests. Try again in a moment.", "请求太频繁，请稍后再试。"],
};

let message = "";
let timer = 0;

/** @param {string} text */
export function toast(text) {
  message = text;
  clearTimeout(timer);
  if (text) timer = setTimeout(() => toast(""), 5000);
  redraw();
}

/** @param {unknown} error */
export function explain(error) {
  if (!(error instanceof Refusal)) throw error;
  if (!error.problem) return t("The server cannot be reached. Try again.", "连不上服务器，请重试。");
  const words = REFUSALS[error.problem.code];
  return words ? t(...words) : t(error.problem.detail, `请求被拒绝：${error.problem.detail}`);
}

/** @param {unknown} error */
export const complain = (error) => toast(explain(error));

export const toastView = () => h("div.toasts", { role: "alert" }, message !== "" && h("p.toast", message));
