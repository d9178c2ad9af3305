// The eleven ways in which a claim window can go, each as a stacked wall and the answers in order.
/** @import { Words } from "../ui/language.js" */
import { readTiles, WALL } from "../games/mahjong/tiles.js";

/**
 * @typedef {object} Situation
 * @property {Words} title
 * @property {string[]} hands By seat.
 * @property {string} draws From the front of the wall.
 * @property {string} [replacement] The wall's last tile, which a kong draws.
 * @property {string} [leadUp] Moves that are made before the situation is shown.
 * @property {string} script Moves such as `0 discard 6p`: a seat, an action and perhaps a tile.
 */

// Everything turns on the six of dots.
const DEALER = "258m 19p 269s 12357z";
const HOLDS_THREE = "159m 666p 147s 1357z";
const WAITING = ["234678m 45p 345s 22z", "56788m 57p 789s 444z", "12399m 78p 456s 666z"];
const IDLE = ["147m 239p 258s 1356z", "369m 128p 147s 4567z"];

const ONE_WINNER = { hands: [DEALER, HOLDS_THREE, WAITING[0], IDLE[0]], draws: "6p 9s" };
const TWO_WINNERS = { hands: [DEALER, HOLDS_THREE, WAITING[0], WAITING[1]], draws: "6p 9s" };
const FOURTH_TILE = {
  hands: ["258m 1669p 269s 137z", WAITING[0], ...IDLE],
  draws: "5z 4z 6p 6z 9s 9p 6p",
  leadUp: `0 discard 5z, 1 discard 4z, 2 discard 6p, 1 pass, 0 peng,
    0 discard 1z, 1 discard 6z, 2 discard 9s, 3 discard 9p`,
};

/** @type {Situation[]} */
export const SITUATIONS = [
  {
    title: ["A pung answers first, and a win outranks it", "碰先操作，胡优先"],
    ...ONE_WINNER,
    script: "0 discard 6p, 1 peng, 2 hu",
  },
  {
    title: ["A pung answers first, and the win passes", "碰先操作，胡选择过"],
    ...ONE_WINNER,
    script: "0 discard 6p, 1 peng, 2 pass",
  },
  { title: ["Everyone passes", "碰、杠、胡都选择过"], ...ONE_WINNER, script: "0 discard 6p, 1 pass, 2 pass" },
  {
    title: ["A win answers first, and the pung is late", "胡先操作，碰来晚了"],
    ...ONE_WINNER,
    script: "0 discard 6p, 2 hu, 1 peng",
  },
  {
    title: ["Two winners: win, pung, win", "两家可胡：胡、碰、胡"],
    ...TWO_WINNERS,
    script: "0 discard 6p, 3 hu, 1 peng, 2 hu",
  },
  {
    title: ["Two winners, and the pung is late", "两家先胡，碰来晚了"],
    ...TWO_WINNERS,
    script: "0 discard 6p, 3 hu, 2 hu, 1 peng",
  },
  {
    title: ["Two winners: pung, win, win", "两家可胡：碰、胡、胡"],
    ...TWO_WINNERS,
    script: "0 discard 6p, 1 peng, 3 hu, 2 hu",
  },
  { title: ["An added kong stands", "补杠成功"], ...FOURTH_TILE, script: "0 gang 6p, 1 pass" },
  { title: ["An added kong is robbed", "抢杠胡"], ...FOURTH_TILE, script: "0 gang 6p, 1 hu" },
  {
    title: ["A win on the kong's replacement", "杠上花"],
    hands: ["234678m 45p 22777z", WAITING[1], WAITING[2], IDLE[0]],
    draws: "7z",
    replacement: "6p",
    script: "0 gang 7z, 0 hu",
  },
  {
    title: ["Three winners on one tile", "一炮三响"],
    hands: [DEALER, ...WAITING],
    draws: "6p",
    script: "0 discard 6p, 3 hu, 2 hu, 1 hu",
  },
];

/** The `deck` that deals a situation. @param {Situation} situation */
export function stack({ hands, draws, replacement = "" }) {
  const [front, back] = [readTiles(`${hands.join(" ")} ${draws}`), readTiles(replacement)];
  const rest = [...WALL];
  for (const code of [...front, ...back]) rest.splice(rest.indexOf(code), 1);
  return [...front, ...rest, ...back];
}

/** @typedef {{ seat: number, action: { type: "discard" | "peng" | "gang" | "hu" | "pass", tile?: string } }} Move */

/** @param {string} [script] */
export function readMoves(script) {
  return (script?.split(",") ?? []).map((move) => {
    const [seat, type, tile] = move.trim().split(" ");
    return /** @type {Move} */ ({ seat: Number(seat), action: { type, tile } });
  });
}
