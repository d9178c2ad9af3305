/** @import * as Api from "paizhuo" */
/** @import { Props } from "../../ui/dom.js" */
import { h } from "../../ui/dom.js";
import { isChinese, t } from "../../ui/language.js";
import { picture } from "../../ui/picture.js";
import { drawTile } from "./faces.js";

/** @type {Record<string, [string, string]>} */
const SUITS = { m: ["characters", "万"], p: ["dots", "筒"], s: ["bamboo", "条"] };
const HONORS = ["East", "South", "West", "North", "White dragon", "Green dragon", "Red dragon"];

/** `123m 11z` as a list of codes. @param {string} text */
export const readTiles = (text) =>
  [...text.matchAll(/(\d+)([mpsz])/g)].flatMap(([, numbers, suit]) => [...numbers].map((number) => number + suit));

/** The canonical order, which the shuffle starts from. */
export const WALL = readTiles("123456789m 123456789p 123456789s 1234567z").flatMap((code) => [code, code, code, code]);

/** @param {string} code */
export function tileName(code) {
  const [number, suit] = [Number(code[0]), SUITS[code[1]]];
  if (!suit) return t(HONORS[number - 1], "东南西北白发中"[number - 1]);
  return t(`${number} ${suit[0]}`, "一二三四五六七八九"[number - 1] + suit[1]);
}

/** @param {string | null} code Null for a tile that is face down. @param {Props} [props] */
export function tile(code, props) {
  if (code === null) return h("span.tile.back");
  const isIndexed = !isChinese();
  const src = picture(`${code} ${isIndexed}`, () => drawTile(code, isIndexed));
  return h("img.tile", { key: code, src, alt: tileName(code), draggable: "false", ...props });
}

/** @param {readonly (string | null)[]} codes */
export const tileRow = (codes) =>
  h(
    "span.tiles",
    codes.map((code) => tile(code)),
  );

/** @param {Api.Meld} meld @returns {(string | null)[]} */
export const meldTiles = (meld) => Array(meld.kind === "peng" ? 3 : 4).fill(meld.tile);

/** A concealed kong lies with its outer tiles face down. @param {Api.Meld} meld */
export const meldRow = (meld) =>
  tileRow(meld.kind === "concealed" ? [null, meld.tile, meld.tile, null] : meldTiles(meld));
