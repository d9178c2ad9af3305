// The faces of the cards, as SVG.
/** @import { Suit } from "./cards.js" */
import { brush } from "../../ui/brush.js";

const [RED, BLACK, GOLD, BLUE, SKIN] = ["#cf2430", "#1b1f2a", "#e2ac3a", "#27508f", "#fbe3c4"];
const FONT = `font-family="'Times New Roman', 'Noto Serif', serif" font-weight="700"`;

/** Each fills a square of 20 around the origin. */
const SUIT_PATHS = {
  "♠": "M0-10C3-5 9-2 9 3a4.3 4.3 0 0 1-8 2q.3 3.5 2.5 5h-7Q-1.3 8.5-1 5a4.3 4.3 0 0 1-8-2C-9-2-3-5 0-10z",
  "♥": "M0 10C-3 5-9.5 1-9.5-4.3A4.8 4.8 0 0 1 0-5a4.8 4.8 0 0 1 9.5.7C9.5 1 3 5 0 10z",
  "♣": "M-2.4-1.7a4.5 4.5 0 1 1 4.8 0A4.5 4.5 0 1 1 1 4.2q.3 4.3 2.5 5.8h-7Q-1.3 8.5-1 4.2a4.5 4.5 0 1 1-1.4-5.9z",
  "♦": "M0-10Q3.5-4.5 8 0Q3.5 4.5 0 10Q-3.5 4.5-8 0Q-3.5-4.5 0-10z",
};

/** For each number, the heights of the pips in the two outer columns, and in the middle one.
 * @type {Record<string, [number[], number[]]>} */
const PIPS = {
  2: [[], [36, 104]],
  3: [[], [36, 70, 104]],
  4: [[36, 104], []],
  5: [[36, 104], [70]],
  6: [[36, 70, 104], []],
  7: [[36, 70, 104], [53]],
  8: [
    [36, 70, 104],
    [53, 87],
  ],
  9: [[26, 55, 85, 114], [70]],
  10: [
    [26, 55, 85, 114],
    [40.5, 99.5],
  ],
};

/** What sets each court figure apart: drawn behind the face, and over it. @type {Record<string, [string, string]>} */
const COURT = {
  J: [
    `<path d="M40 37h20v12q-10 4-20 0z" fill="${GOLD}"/>`,
    `<path d="M52 31q4-11 14-10q-2 8-11 12z" fill="${GOLD}"/><path d="M38 37q0-9 13-8t11 8z" fill="${RED}"/>`,
  ],
  Q: [
    `<path d="M41 35h18q6 12 5 22H36q-1-10 5-22z" fill="#8a4b22"/>`,
    `<path d="M41 36l-2-8 6 3 5-7 5 7 6-3-2 8z" fill="${GOLD}"/><circle cx="50" cy="32" r="1.5" fill="${RED}"/>`,
  ],
  K: [
    `<path d="M40 35h20l2 15H38z" fill="#d9dce3"/>`,
    `<path d="M42 45q3 6 8 2q5 4 8-2q0 11-8 15q-8-4-8-15z" fill="#d9dce3"/>
     <path d="M40 36l-3-13 7 6 6-8 6 8 7-6-3 13z" fill="${GOLD}"/><path d="M40 33h20v3H40z" fill="${RED}"/>`,
  ],
};

/** @param {Suit} suit @param {number} x @param {number} y @param {number} scale */
const pip = (suit, x, y, scale) =>
  `<path d="${SUIT_PATHS[suit]}" transform="translate(${x} ${y}) scale(${scale} ${y > 70 ? -scale : scale})"/>`;

/** The shapes, and the same upside down. @param {string} shapes */
const bothWays = (shapes) => `${shapes}<g transform="rotate(180 50 70)">${shapes}</g>`;

/** @param {string} rank @param {Suit} [suit] None for a joker. */
export function drawCard(rank, suit) {
  if (!suit) return joker(rank === "BJ");
  const colour = suit === "♥" || suit === "♦" ? RED : BLACK;
  const narrow = rank === "10" ? `textLength="25" lengthAdjust="spacingAndGlyphs"` : "";
  const corner = `<text x="16" y="28" font-size="29" ${FONT} ${narrow}>${rank}</text>${pip(suit, 16, 44, 0.9)}`;
  return `<g fill="${colour}">${bothWays(corner)}${centre(rank, suit, colour)}</g>`;
}

/** @param {string} rank @param {Suit} suit @param {string} colour */
function centre(rank, suit, colour) {
  if (rank === "A") return pip(suit, 50, 70, 2.2);
  if (rank in COURT) return court(rank, colour === RED ? RED : BLUE);
  const [outer, middle] = PIPS[rank];
  const places = [
    ...outer.flatMap((y) => [
      [37.5, y],
      [62.5, y],
    ]),
    ...middle.map((y) => [50, y]),
  ];
  return places.map(([x, y]) => pip(suit, x, y, Number(rank) > 6 ? 0.72 : 0.86)).join("");
}

/** @param {string} rank @param {string} robe */
function court(rank, robe) {
  const [behind, over] = COURT[rank];
  const figure = `${behind}<path d="M30 70V61q6-8 20-9q14 1 20 9v9z" fill="${robe}"/>
    <path d="M38 55l12 15 12-15-4-2-8 9-8-9z" fill="${GOLD}"/><ellipse cx="50" cy="43" rx="7.5" ry="9.5" fill="${SKIN}"/>
    <path d="M45.5 41.5h2.5m4 0h2.5M48 48q2 1 4 0" fill="none" stroke-width="1"/>${over}`;
  return `<g stroke="${BLACK}" stroke-width=".5" stroke-linejoin="round">
    <rect x="30" y="17" width="40" height="106" rx="3" fill="#fdf4dc" stroke="${GOLD}" stroke-width="1"/>${bothWays(figure)}</g>`;
}

/** @param {boolean} isBig */
function joker(isBig) {
  const [main, second, bell] = isBig ? [RED, BLUE, GOLD] : [BLACK, "#7b8394", "#c3c8d2"];
  const word = [..."JOKER"].map((letter, row) => `<text x="14" y="${21 + row * 16}">${letter}</text>`).join("");
  const bells = [
    [30, 56],
    [58, 27],
    [86, 56],
  ].map(([x, y]) => `<circle cx="${x}" cy="${y}" r="3.5" fill="${bell}"/>`);
  const title = brush(isBig ? "大" : "小", main, 48, 122, 18) + brush("王", main, 68, 122, 18);
  return `<g fill="${main}" font-size="18" ${FONT}>${word}</g>${title}
    <path d="M42 84l-9 14 13-2 3 11 9-9 9 9 3-11 13 2-9-14z" fill="${main}"/>
    <circle cx="58" cy="75" r="15" fill="${isBig ? SKIN : "#eceef2"}"/>
    <path d="M48 66q1-24 10-37q9 13 10 37z" fill="${second}"/>
    <path d="M43 69q-2-16-13-15q16-19 28 12q12-31 28-12q-11-1-13 15q-15-5-30 0z" fill="${main}"/>${bells.join("")}
    <path d="M50 75q2-3 4 0m8 0q2-3 4 0M51 81q7 7 14 0" fill="none" stroke="${BLACK}" stroke-width="1.4" stroke-linecap="round"/>`;
}
