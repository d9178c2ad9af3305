// The player's own tiles, waits and buttons.
/** @import * as Api from "paizhuo" */
/** @import { Question, Scene } from "../index.js" */
import { analyzeHand } from "../../api/routes.js";
import { h, redraw } from "../../ui/dom.js";
import { keyButton } from "../../ui/keyboard.js";
import { t } from "../../ui/language.js";
import { adviceButton, controls } from "../controls.js";
import { meldTiles, tile } from "./tiles.js";
import { describe, verb } from "./words.js";

/** @type {Record<string, string>} */
const KEYS = { hu: "W", gang: "K", peng: "U", pass: "P" };

/** @param {string} code @param {(string | null)[]} tiles */
const copies = (code, tiles) => tiles.filter((other) => other === code).length;

export class Hand {
  /** The tile just drawn comes last. @type {string[]} */
  #tiles = [];
  /** Where the raised tile is in `#tiles`. */
  #raised = -1;
  /** Best first. @type {Api.DiscardAnalysis[]} */
  #discards = [];

  /** @param {Scene<Api.MahjongRound>} scene @param {string[]} held */
  draw(scene, held) {
    const { round, question } = scene;
    this.#hold(round.drawn ? [...held.toSpliced(held.indexOf(round.drawn), 1), round.drawn] : held);
    const mayDiscard = question?.hint.options.some((option) => option.type === "discard") ?? false;
    const discard = mayDiscard
      ? () => question?.answer({ type: "discard", tile: this.#tiles[this.#raised] })
      : undefined;
    const isChoosing = this.#raised >= 0 && this.#discards.length > 0;
    return [
      waitsView(isChoosing ? this.#waitsAfter(this.#tiles[this.#raised], round) : round.waits, round),
      controls(scene, round.pending !== null, (asked) => this.#buttons(asked, discard)),
      h(
        "div.hand",
        { role: "group", "aria-label": t("Your hand", "你的手牌"), onreset: () => this.#raise(-1) },
        this.#tiles.map((_, index) => this.#tileButton(index, round, discard)),
      ),
    ];
  }

  /** @param {string[]} tiles */
  #hold(tiles) {
    if (tiles.join() === this.#tiles.join()) return;
    [this.#tiles, this.#raised, this.#discards] = [tiles, -1, []];
    if (tiles.length % 3 !== 2) return;
    analyzeHand({ tiles }).then(
      ({ discards }) => {
        if (this.#tiles === tiles) this.#discards = discards;
        redraw();
      },
      () => {}, // It only adds marks and the hint: play goes on without it.
    );
  }

  /** The analysis knows nothing of melds, so it may name a tile of which the player has all four.
   * @param {string} code @param {Api.MahjongRound} round */
  #waitsAfter(code, { melds, seat }) {
    const waits = this.#discards.find((after) => after.tile === code && after.shanten === 0)?.useful ?? [];
    const own = [...this.#tiles.toSpliced(this.#tiles.indexOf(code), 1), ...melds[seat ?? 0].flatMap(meldTiles)];
    return waits.filter((wait) => copies(wait, own) < 4);
  }

  /** @param {number} index */
  #raise(index) {
    this.#raised = index;
    redraw();
  }

  /** One click raises a tile, and a second discards it. Space only ever raises.
   * @param {number} index @param {Api.MahjongRound} round @param {() => void} [discard] */
  #tileButton(index, round, discard) {
    const code = this.#tiles[index];
    const isDrawn = round.drawn !== null && index === this.#tiles.length - 1;
    const clickAgain = discard ?? (() => this.#raise(-1));
    const props = {
      key: isDrawn ? "drawn" : code,
      "aria-pressed": index === this.#raised,
      "data-drawn": isDrawn,
      "data-ready": this.#waitsAfter(code, round).length > 0,
      tabindex: index === 0 ? 0 : -1,
      onclick: (/** @type {MouseEvent} */ { detail }) =>
        index === this.#raised && detail > 0 ? clickAgain() : this.#raise(index),
      onfocus: (/** @type {{ target: Element }} */ { target }) =>
        target.matches(":focus-visible") && this.#raise(index),
    };
    return h("button", props, tile(code));
  }

  /** @param {Question} question @param {() => void} [discard] */
  #buttons(question, discard) {
    const show = (/** @type {string} */ code) => this.#raise(this.#tiles.lastIndexOf(code));
    const at = this.#discards.findIndex((after) => after.tile === this.#tiles[this.#raised]);
    const suggest = () => show(this.#discards[(at + 1) % this.#discards.length].tile);
    return [
      question.hint.options.map((option) => option.type !== "discard" && claimButton(option, question)),
      discard && [
        keyButton("button", "H", { onclick: suggest, disabled: !this.#discards.length }, t("Hint", "提示")),
        keyButton(
          "button.primary",
          "Enter",
          { onclick: discard, disabled: this.#raised < 0 },
          verb({ type: "discard" }),
        ),
      ],
      adviceButton(question, (option) => (option.type === "discard" ? show(option.tile) : describe(option))),
    ];
  }
}

/** @param {Api.Option} option @param {Question} question */
function claimButton(option, { hint, answer }) {
  const selector = option.type === "pass" ? "button" : option.type === "hu" ? "button.winning" : "button.primary";
  const isFirstOfType = hint.options.find((other) => other.type === option.type) === option;
  const label = [verb(option), "tile" in option && tile(option.tile)];
  return keyButton(selector, isFirstOfType ? KEYS[option.type] : undefined, { onclick: () => answer(option) }, label);
}

/** Each winning tile, with how many the viewer cannot see. @param {string[]} waits @param {Api.MahjongRound} round */
function waitsView(waits, round) {
  if (!waits.length) return null;
  const seen = [...(round.hand ?? []), ...round.discards.flat(), ...round.melds.flat().flatMap(meldTiles)];
  return h(
    "div.waits",
    h("b", t("Waits", "听")),
    waits.map((code) => h("span", tile(code), h("small", `×${4 - copies(code, seen)}`))),
    round.passedValue > 0 && h("small", t("Passed a win", "已过胡")),
  );
}
