import { redraw } from "./dom.js";

/** @typedef {readonly [english: string, chinese: string]} Words */

let chinese = (localStorage.getItem("paizhuo.language") ?? navigator.language).startsWith("zh");
document.documentElement.lang = t("en", "zh-Hans");

export const isChinese = () => chinese;

/** The text in the reader's language. @param {string} en @param {string} zh */
export function t(en, zh) {
  return chinese ? zh : en;
}

export function switchLanguage() {
  chinese = !chinese;
  document.documentElement.lang = t("en", "zh-Hans");
  localStorage.setItem("paizhuo.language", document.documentElement.lang);
  redraw();
}
