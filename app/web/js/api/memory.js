// What this browser remembers of its tables. It is filed under the API's origin, so a token only ever
// goes back to the server that gave it.
/** @import * as Api from "paizhuo" */
import { API_ORIGIN } from "./request.js";

/**
 * What we saw of a deal before its seed was revealed.
 * @typedef {{ entropy?: string, commitment?: string | null, dealt?: { seat: number, hand: string[] } }} Witness
 */
/**
 * @typedef {object} Memory
 * @property {Api.Seated} [seated]
 * @property {string} [hostToken]
 * @property {boolean} [matched] The seat came from a quick match.
 * @property {Api.Game} [unfinished] The game, for as long as there is a seat to come back to.
 * @property {number} [lastDealId] The last `deal` event that was witnessed.
 * @property {Record<number, Witness>} [rounds]
 */

const KEY = `paizhuo.tables ${API_ORIGIN}`;
const TABLES_KEPT = 30;

/** Newest first. @returns {[id: string, memory: Memory][]} */
export const rememberedTables = () => JSON.parse(localStorage.getItem(KEY) ?? "[]");

/** @param {string} id @returns {Memory} */
export const recall = (id) => new Map(rememberedTables()).get(id) ?? {};

/** @param {string} id @param {Memory} news */
export function remember(id, news) {
  const others = rememberedTables().filter(([other]) => other !== id);
  localStorage.setItem(KEY, JSON.stringify([[id, { ...recall(id), ...news }], ...others].slice(0, TABLES_KEPT)));
}

/** @param {string} id @param {number} round @param {Witness} seen */
export function witness(id, round, seen) {
  const { rounds = {} } = recall(id);
  remember(id, { rounds: { ...rounds, [round]: { ...rounds[round], ...seen } } });
}

/** @param {string} id */
export const forgetSeat = (id) => remember(id, { seated: undefined, unfinished: undefined, lastDealId: undefined });

/** @param {string} id @param {number} seat @param {Api.DealEvent} deal */
export function witnessDeal(id, seat, { id: lastDealId, round, hand, commitment }) {
  const promised = recall(id).rounds?.[round]?.commitment;
  if (hand) witness(id, round, { commitment: promised ?? commitment, dealt: { seat, hand } });
  remember(id, { lastDealId });
}
