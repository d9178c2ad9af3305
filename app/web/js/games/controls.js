// The parts of the row of buttons that both games share.
/** @import * as Api from "paizhuo" */
/** @import { Content } from "../ui/dom.js" */
/** @import { Question, Scene } from "./index.js" */
import { countdown } from "../ui/countdown.js";
import { h, redraw } from "../ui/dom.js";
import { keyButton } from "../ui/keyboard.js";
import { t } from "../ui/language.js";
import { toast } from "../ui/toast.js";

/**
 * @param {Scene} scene
 * @param {boolean} isKeep Our answer is held. The view shows it too, so it outlasts a reload.
 * @param {(question: Question) => Content} buttons
 */
export function controls({ question, deadline, round, bottom }, isKeep, buttons) {
  return h(
    "div.controls",
    { "data-hint": question?.hint.id },
    (question !== undefined || round.turn === bottom) && countdown(deadline),
    question && buttons(question),
    isKeep && h("p.keep", { role: "status" }, t("Waiting for the others…", "等待其他玩家…")),
  );
}

/** @param {Question} question @param {(option: Api.Option) => string | void} show Selects it, or puts it in words. */
export function adviceButton({ advise }, show) {
  async function onclick() {
    const option = await advise?.();
    const words = option && show(option);
    if (words) toast(t(`The bot's choice: ${words}`, `电脑建议：${words}`));
    redraw();
  }
  return advise && keyButton("button.quiet", "B", { onclick }, t("Advice", "建议"));
}
