// The server's shuffle, repeated here, and the checks that it allows.
/** @import * as Api from "paizhuo" */
/** @import { Witness } from "./memory.js" */

/** @param {Uint8Array} bytes */
export const hex = (bytes) => [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");

/** @param {string | Uint8Array<ArrayBuffer>} data */
async function sha256(data) {
  const bytes = typeof data === "string" ? new TextEncoder().encode(data) : data;
  return new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
}

/** SHA-256 in counter mode, read as big-endian 32-bit numbers. @param {string} seed @returns {AsyncGenerator<number, never>} */
async function* numbers(seed) {
  const input = new Uint8Array(36);
  input.set(await sha256(seed));
  for (let block = 0; ; block++) {
    new DataView(input.buffer).setUint32(32, block);
    const output = new DataView((await sha256(input)).buffer);
    for (let offset = 0; offset < 32; offset += 4) yield output.getUint32(offset);
  }
}

/** @param {readonly string[]} cards In canonical order. @param {string} seed */
export async function shuffle(cards, seed) {
  const deck = [...cards];
  const stream = numbers(seed);
  for (let index = deck.length - 1; index > 0; index--) {
    const bound = index + 1;
    let number;
    do number = (await stream.next()).value;
    while (number >= 2 ** 32 - (2 ** 32 % bound));
    [deck[index], deck[number % bound]] = [deck[number % bound], deck[index]];
  }
  return deck;
}

/** @typedef {"secret" | "commitment" | "entropy" | "shuffle" | "hand"} Check */

/**
 * Makes every check that there is evidence for.
 * @param {Api.RoundRecord & { seed: string }} record
 * @param {{ deck: readonly string[], handSize: number }} game
 * @param {Witness} seen
 * @returns {Promise<Map<Check, boolean>>}
 */
export async function checkDeal(record, game, seen) {
  const checks = new Map();
  const [secret, ...entropies] = record.seed.split(":");
  if (record.commitment) checks.set("secret", hex(await sha256(secret)) === record.commitment);
  if (seen.commitment) checks.set("commitment", seen.commitment === record.commitment);
  if (seen.commitment && seen.entropy && seen.dealt) checks.set("entropy", entropies[seen.dealt.seat] === seen.entropy);

  const decks = [record.deck, ...record.redeals];
  const seeds = decks.map((_, index) => (index ? `${record.seed}/${index + 1}` : record.seed));
  const repeated = await Promise.all(seeds.map((seed) => shuffle(game.deck, seed)));
  checks.set("shuffle", JSON.stringify(repeated) === JSON.stringify(decks));

  if (seen.dealt) {
    const { seat, hand } = seen.dealt;
    const blocks = repeated.map((deck) =>
      deck
        .slice(seat * game.handSize, (seat + 1) * game.handSize)
        .sort()
        .join(),
    );
    checks.set("hand", blocks.includes(hand.toSorted().join()));
  }
  return checks;
}
