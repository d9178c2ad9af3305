import { h } from "../../ui/dom.js";
import { t } from "../../ui/language.js";
import { picture } from "../../ui/picture.js";
import { drawCard } from "./faces.js";

const SUITS = { "♠": ["spades", "黑桃"], "♥": ["hearts", "红桃"], "♣": ["clubs", "梅花"], "♦": ["diamonds", "方块"] };

/** @typedef {keyof typeof SUITS} Suit */

/** Weakest first. */
export const RANKS = ["3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A", "2", "SJ", "BJ"];

/** The canonical order, which the shuffle starts from. */
export const DECK = [
  ...RANKS.slice(0, 13).flatMap((rank) => Object.keys(SUITS).map((suit) => `ddz-${suit}-${rank}`)),
  "ddz-SJ",
  "ddz-BJ",
];

/** @param {string} card An id (`ddz-♠-3`, `ddz-BJ`), or a bare rank as in a hint. */
export const rankOf = (card) => card.slice(card.lastIndexOf("-") + 1);

/** @param {string} id */
const suitOf = (id) => /** @type {Suit | undefined} */ (id.match(/[♠♥♣♦]/)?.[0]);

/** @param {string} card */
const strength = (card) => RANKS.indexOf(rankOf(card));

/** @param {readonly string[]} cards */
export const strongestFirst = (cards) => cards.toSorted((a, b) => strength(b) - strength(a));

/** A play as people lay it down: the body first, then the kickers. @param {readonly string[]} cards */
export function bodyFirst(cards) {
  const copies = (/** @type {string} */ card) => cards.filter((other) => rankOf(other) === rankOf(card)).length;
  return strongestFirst(cards).sort((a, b) => copies(b) - copies(a));
}

/** @param {string} id */
export function cardName(id) {
  const [suit, rank] = [suitOf(id), rankOf(id)];
  if (suit) return t(`${rank} of ${SUITS[suit][0]}`, SUITS[suit][1] + rank);
  return rank === "BJ" ? t("Big joker", "大王") : t("Small joker", "小王");
}

/** @param {string} id */
export function card(id) {
  const src = picture(id, () => drawCard(rankOf(id), suitOf(id)));
  return h("img.card", { key: id, src, alt: cardName(id), draggable: "false" });
}

export const cardBack = () => h("span.card.back");

/** Where a hand has no room for one row, this makes its two rows even. @param {number} count */
export const evenRows = (count) => `--columns: ${count > 10 ? Math.ceil(count / 2) : count}`;

/** Overlapping cards. @param {readonly string[]} cards */
export const fan = (cards) => h("div.fan", { style: evenRows(cards.length) }, cards.map(card));
