// The faces of the tiles, as SVG.
import { brush } from "../../ui/brush.js";

/** @type {Record<string, string>} */
const INK = { r: "#c3232b", g: "#17744a", b: "#1c3f86" };
const BLACK = "#1b2236";

// From 1 to 9: each mark's ink, x and y, and for a leaning stick its angle.
const DOTS = [
  "g50,70",
  "g50,40 b50,100",
  "b26,30 r50,70 g74,110",
  "b29,42 g71,42 g29,98 b71,98",
  "b27,32 g73,32 r50,70 g27,108 b73,108",
  "g31,27 g69,27 r31,77 r69,77 r31,113 r69,113",
  "g22,22 g50,35 g78,48 r33,85 r67,85 r33,116 r67,116",
  "b32,23 b68,23 b32,54 b68,54 b32,86 b68,86 b32,117 b68,117",
  "b21,30 b50,30 b79,30 r21,70 r50,70 r79,70 g21,110 g50,110 g79,110",
];
const DOT_RADII = [39, 24, 19, 19, 18, 16, 14, 14.5, 13.5];
const STICKS = [
  "",
  "g50,39 g50,101",
  "g50,39 g28,101 g72,101",
  "g30,39 b70,39 b30,101 g70,101",
  "g23,39 b77,39 r50,70 b23,101 g77,101",
  "g23,39 g50,39 g77,39 b23,101 b50,101 b77,101",
  "r50,28 g23,70 b50,70 g77,70 g23,112 b50,112 g77,112",
  "g16,39 g39,41,24 g61,41,-24 g84,39 b16,101 b39,99,-24 b61,99,24 b84,101",
  "g23,28 r50,28 b77,28 g23,70 r50,70 b77,70 g23,112 r50,112 b77,112",
];

/** The one of bamboo is a bird. */
const BIRD = `<g fill="none" stroke-linecap="round" stroke-width="5">
    <path d="M56 84q16 14 30 38M52 88q6 20 4 40" stroke="${INK.g}"/><path d="M54 86q14 20 18 42" stroke="${INK.r}"/>
    <path d="M60 80q18 6 29 24" stroke="${INK.b}"/><path d="M38 84l-4 20m-18 4l28-6" stroke="${INK.r}" stroke-width="3.5"/>
    <path d="M36 22q2-10 12-11m-9 13q6-7 14-4" stroke="${INK.r}" stroke-width="3.5"/></g>
  <path d="M24 33a12 12 0 0 1 24 0q0 10 10 18q14 14 8 38q-34 4-42-20q-4-12 3-25z" fill="${INK.g}"/>
  <path d="M38 56q22-4 32 28q-28 0-32-28z" fill="${INK.b}" stroke="#fff" stroke-width="2"/>
  <path d="M25 29l-14 7 15 3z" fill="${INK.r}"/><circle cx="34" cy="32" r="4" fill="#fff"/><circle cx="33.5" cy="32" r="2"/>`;

const WHITE_DRAGON = `<g fill="none" stroke="${INK.b}"><rect x="18" y="22" width="64" height="96" rx="5" stroke-width="6"/>
  <path d="M36 32h28l8 8v60l-8 8H36l-8-8V40z" stroke-width="3"/></g>`;

/** For those who do not read Chinese. A dragon goes by its colour, and W is taken by West. */
const HONOR_INDICES = ["E", "S", "W", "N", "Wh", "G", "R"];

/** @param {string | number} text @param {string} ink */
const cornerIndex = (text, ink) =>
  `<text x="2" y="29" text-anchor="start" font-family="Arial, sans-serif" font-size="34" font-weight="700" fill="${ink}">${text}</text>`;

/** @param {string} layout @param {string} shape Drawn around the origin, in `currentColor`. */
function marks(layout, shape) {
  const placed = layout.split(" ").map((mark) => {
    const [x, y, angle = 0] = mark.slice(1).split(",");
    return `<g color="${INK[mark[0]]}" transform="translate(${x} ${y}) rotate(${angle})">${shape}</g>`;
  });
  return placed.join("");
}

/** @param {number} number */
function dots(number) {
  const radius = DOT_RADII[number - 1];
  const dot = `<circle r="${radius}" fill="currentColor"/>
    <circle r="${radius * 0.58}" fill="none" stroke="#fff" stroke-width="${radius * 0.17}"/><circle r="${radius * 0.16}" fill="#fff"/>`;
  const rosette = `<circle r="32" fill="none" stroke="#fff" stroke-width="4" stroke-dasharray="4 4.38"/>
    <circle r="17" fill="${INK.r}"/><circle r="6" fill="#fff"/>`;
  return marks(DOTS[number - 1], number === 1 ? dot + rosette : dot);
}

/** @param {number} number */
function bamboo(number) {
  if (number === 1) return BIRD;
  const half = number === 7 || number === 9 ? 15 : 22;
  const stick = `<g stroke-linecap="round"><path d="M0 ${-half}V${half}" stroke="currentColor" stroke-width="13" stroke-linecap="butt"/>
    <path d="M-6 ${-half}h12M-6 0h12M-6 ${half}h12" stroke="currentColor" stroke-width="7"/>
    <path d="M0 ${3 - half}V-4M0 4V${half - 3}" stroke="#fff" stroke-width="2.2"/></g>`;
  return marks(STICKS[number - 1], stick);
}

/** @param {number} number @param {boolean} isIndexed */
function characters(number, isIndexed) {
  const numeral = "一二三四伍六七八九"[number - 1];
  const myriad = brush("萬", INK.r, 50, 101, 70, 64);
  if (!isIndexed) return brush(numeral, INK.b, 50, 35, 66, 52) + myriad;
  return cornerIndex(number, BLACK) + brush(numeral, INK.b, 61, 38, 58, 48) + myriad;
}

/** @param {number} number @param {boolean} isIndexed */
function honor(number, isIndexed) {
  const ink = [INK.b, INK.g, INK.r][number - 5] ?? BLACK;
  const face = number === 5 ? WHITE_DRAGON : brush("東南西北白發中"[number - 1], ink, 50, 70, 86, 94);
  if (!isIndexed) return face;
  return `${cornerIndex(HONOR_INDICES[number - 1], ink)}<g transform="translate(8 25) scale(.88)">${face}</g>`;
}

/** @param {string} code Such as `5m`. @param {boolean} isIndexed Adds a corner index where the face is a character. */
export function drawTile(code, isIndexed) {
  const [number, suit] = [Number(code[0]), code[1]];
  if (suit === "p") return dots(number);
  if (suit === "s") return bamboo(number);
  return suit === "m" ? characters(number, isIndexed) : honor(number, isIndexed);
}
