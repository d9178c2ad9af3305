// All that the screens know of a game.
/** @import * as Api from "paizhuo" */
/** @import { Content } from "../ui/dom.js" */
import { doudizhu } from "./doudizhu/index.js";
import { mahjong } from "./mahjong/index.js";

/**
 * What a board draws: a live table, or one step of a replay.
 * @template {Api.Round} [R=Api.Round]
 * @typedef {object} Scene
 * @property {Api.TableView} table
 * @property {R} round
 * @property {number} bottom The seat that is drawn at the bottom.
 * @property {string[][]} [openHands] Every hand, once they are no secret.
 * @property {number | null} [deadline] For the choice in play, on this device's clock.
 * @property {Question} [question]
 * @property {boolean} [replaying]
 */

/**
 * It remembers what the player has selected.
 * @template {Api.Round} [R=Api.Round]
 * @typedef {{ draw(scene: Scene<R>): Content }} Board
 */

/**
 * The viewer's open hint.
 * @typedef {object} Question
 * @property {Api.HintEvent} hint
 * @property {(option: Api.Option) => void} answer
 * @property {() => Promise<Api.Option | void>} [advise] At tables with `advice`.
 */

/**
 * @template {Api.Round} R
 * @template {Api.Result} D
 * @typedef {{
 *   name(): string,
 *   blurb(): string,
 *   seats: number,
 *   handSize: number,
 *   deck: readonly string[],
 *   cover: string[],
 *   show(pieces: readonly string[]): Content,
 *   createBoard(): Board<R>,
 *   describe(action: Api.Option): string,
 *   shout(action: Api.Option): string | false,
 *   headline(result: D): string,
 *   summary(result: D, seats: Api.SeatInfo[]): Content,
 *   reason(payment: Api.Payment, result: D): string,
 * }} Game
 */

/** @type {Record<Api.Game, Game<Api.Round, Api.Result>>} */
export const GAMES = { doudizhu, mahjong };

export const GAME_NAMES = /** @type {Api.Game[]} */ (Object.keys(GAMES));
