// A button declares its key with `aria-keyshortcuts`, so a key does just what a click could do now.
/** @import { Content, Props } from "./dom.js" */
import { h } from "./dom.js";

/** @type {Record<string, string>} */
const CAPS = { Enter: "↵", ArrowLeft: "←", ArrowRight: "→" };
const TAKES_TYPING = "select, input:not([type=checkbox], [type=range])";

/** @param {string} selector @param {string | undefined} key @param {Props} props @param {Content} label */
export function keyButton(selector, key, props, label) {
  const cap = key !== undefined && h("kbd", { "aria-hidden": true }, CAPS[key] ?? key);
  return h(selector, { ...props, "aria-keyshortcuts": key }, label, cap);
}

/** @param {KeyboardEvent} event */
export function onKey(event) {
  const target = /** @type {Element} */ (event.target);
  if (event.ctrlKey || event.metaKey || event.altKey || target.matches(TAKES_TYPING)) return;
  if (event.key === "Enter" && target.closest(".hand")) event.preventDefault(); // It plays, and never picks.
  else if (event.key === "Enter" && target.matches("a, summary, button")) return;
  if (event.key === "Escape") document.querySelector(".hand")?.dispatchEvent(new Event("reset"));
  const key = event.key.length === 1 ? event.key.toUpperCase() : event.key;
  const button = [...document.querySelectorAll("button")].find(
    (one) => one.getAttribute("aria-keyshortcuts") === key && isPressable(one),
  );
  const isArrow = key === "ArrowLeft" || key === "ArrowRight";
  if (button) {
    event.preventDefault();
    // A key that is held down must not answer the next question too.
    if (isArrow || !event.repeat) button.click();
  } else if (isArrow) moveInHand(key === "ArrowLeft" ? -1 : 1);
}

/** @param {HTMLButtonElement} button */
const isPressable = (button) => !button.disabled && getComputedStyle(button).visibility === "visible";

/** @param {number} step */
function moveInHand(step) {
  const cards = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".hand button")]);
  const at = cards.findIndex((card) => card === document.activeElement);
  cards.at(at < 0 ? Math.min(step, 0) : (at + step) % cards.length)?.focus();
}
