// The player's own cards and buttons.
/** @import * as Api from "paizhuo" */
/** @import { Question, Scene } from "../index.js" */
import { h, redraw } from "../../ui/dom.js";
import { keyButton } from "../../ui/keyboard.js";
import { t } from "../../ui/language.js";
import { adviceButton, controls } from "../controls.js";
import { card, evenRows, rankOf, strongestFirst } from "./cards.js";
import { describe, label } from "./words.js";

/** @type {Record<string, string>} */
const KEYS = { pass: "P", call: "C", rob: "R", double: "D" };

/** A hint has one option for each distinct play, in bare ranks. @param {readonly string[]} cards */
const ranksOf = (cards) => cards.map(rankOf).sort().join();

export class Hand {
  /** @type {string[]} */
  #cards = [];
  /** @type {Set<string>} */
  #picked = new Set();
  /** While a pointer sweeps over the cards, whether it picks them up or puts them back. @type {boolean | null} */
  #sweep = null;

  /** @param {Scene<Api.DoudizhuRound>} scene @param {string[]} cards */
  draw(scene, cards) {
    const { round } = scene;
    this.#cards = strongestFirst(cards);
    this.#picked = new Set(cards.filter((id) => this.#picked.has(id)));
    const isKeep = round.phase === "doubling" && round.turn === null && round.doubles[scene.bottom] !== null;
    const props = {
      style: evenRows(cards.length),
      role: "group",
      "aria-label": t("Your hand", "你的手牌"),
      onreset: () => this.#select([]),
    };
    return [
      controls(scene, isKeep, (question) => this.#buttons(question, round)),
      h(
        "div.hand.fan",
        props,
        this.#cards.map((id, index) => this.#cardButton(id, index)),
      ),
    ];
  }

  /** Pressing a card turns it, and sweeping on turns its neighbours the same way.
   * @param {string} id @param {number} index */
  #cardButton(id, index) {
    const isPicked = this.#picked.has(id);
    const pick = (/** @type {boolean} */ wanted) => {
      this.#picked[wanted ? "add" : "delete"](id);
      redraw();
    };
    const props = {
      key: id,
      "aria-pressed": isPicked,
      tabindex: index === 0 ? 0 : -1,
      onpointerdown: (/** @type {PointerEvent & { target: Element }} */ event) => {
        event.target.releasePointerCapture(event.pointerId); // Or a finger would stay tied to the first card.
        addEventListener("pointerup", () => (this.#sweep = null), { once: true });
        this.#sweep = !isPicked;
        pick(this.#sweep);
      },
      onpointerenter: (/** @type {PointerEvent} */ event) => event.buttons && this.#sweep !== null && pick(this.#sweep),
      onclick: (/** @type {MouseEvent} */ event) => event.detail === 0 && pick(!isPicked), // From the keyboard.
    };
    return h("button", props, card(id));
  }

  /** @param {Question} question @param {Api.DoudizhuRound} round */
  #buttons(question, round) {
    const { hint, answer } = question;
    const plays = hint.options.filter((option) => option.type === "play");
    const others = hint.options.filter((option) => option.type !== "play");
    const cards = [...this.#picked];
    const pickedRanks = ranksOf(cards);
    const at = plays.findIndex((play) => ranksOf(play.cards) === pickedRanks);
    const suggest = () => this.#select(plays[(at + 1) % plays.length].cards);
    const play = () => answer({ ...plays[at], cards });
    return [
      others.map((option) => {
        const key = option.type === "bid" ? String(option.points) : KEYS[option.type];
        const selector = option.type === "pass" ? "button" : "button.primary";
        const text = round.toBeat && !plays.length ? t("Can't beat it", "要不起") : label(option, round);
        return keyButton(selector, key, { onclick: () => answer(option) }, text);
      }),
      plays.length > 0 && [
        keyButton("button", "H", { onclick: suggest }, t("Hint", "提示")),
        keyButton("button.primary", "Enter", { onclick: play, disabled: at < 0 }, t("Play", "出牌")),
      ],
      hint.options.length > 1 &&
        adviceButton(question, (option) =>
          option.type === "play" ? this.#select(option.cards) : label(option, round),
        ),
      plays.length > 0 &&
        cards.length > 0 &&
        h("p.reading", at < 0 ? t("Not playable", "不能这样出") : describe(plays[at])),
    ];
  }

  /** @param {readonly string[]} ranks */
  #select(ranks) {
    this.#picked.clear();
    for (const rank of ranks) {
      const id = this.#cards.findLast((held) => rankOf(held) === rankOf(rank) && !this.#picked.has(held));
      if (id) this.#picked.add(id);
    }
    redraw();
  }
}
