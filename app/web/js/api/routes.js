// One function for each route that the page uses, typed from the OpenAPI document.
/** @import * as Api from "paizhuo" */
import { insist, request } from "./request.js";

/** @param {string} id */
export const tablePath = (id) => `/v1/tables/${encodeURIComponent(id)}`;

/** @type {(setup: Api.TableSetup) => Promise<Api.CreatedTable>} */
export const createTable = (body) => request("POST", "/v1/tables", { body });

/** @type {(status: Api.TableStatus) => Promise<Api.TablePage>} */
export const listTables = (status) => request("GET", `/v1/tables?status=${status}`);

/** @type {(wish: Api.FindMatch) => Promise<Api.Match>} */
export const quickMatch = (body) => request("POST", "/v1/matches", { body });

/** @type {(id: string, token?: string) => Promise<Api.TableView>} */
export const getTable = (id, token) => request("GET", tablePath(id), { token });

/** @type {(id: string, hostToken: string) => Promise<void>} */
export const endTable = (id, token) => request("DELETE", tablePath(id), { token });

/** Every player of a finished table gets the same answer.
 * @type {(id: string, token: string) => Promise<Api.Rematch>} */
export const rematch = (id, token) => insist("POST", `${tablePath(id)}/rematch`, { token });

/** With a token of our own, a repeat costs no second seat.
 * @type {(id: string, join: Api.Join & { token: string }) => Promise<Api.Seated>} */
export const joinTable = (id, body) => insist("POST", `${tablePath(id)}/seats`, { body });

/** @type {(id: string, token: string, wish: Api.AddBot) => Promise<Api.BotSeated>} */
export const addBot = (id, token, body) => request("POST", `${tablePath(id)}/bots`, { token, body });

/** @type {(id: string, token: string, seat: number) => Promise<void>} */
export const leaveSeat = (id, token, seat) => request("DELETE", `${tablePath(id)}/seats/${seat}`, { token });

/** @type {(id: string, token: string, ready: Api.Ready) => Promise<void>} */
export const ready = (id, token, body) => request("POST", `${tablePath(id)}/ready`, { token, body });

/** @type {(id: string, token: string, autoplay: Api.Autoplay) => Promise<void>} */
export const setAutoplay = (id, token, body) => insist("PUT", `${tablePath(id)}/autoplay`, { token, body });

/** An action names its hint, so a repeat can never count twice.
 * @type {(id: string, token: string, action: Api.Action) => Promise<void>} */
export const act = (id, token, body) => insist("POST", `${tablePath(id)}/actions`, { token, body });

/** @type {(id: string, token: string) => Promise<Api.Advice>} */
export const getAdvice = (id, token) => request("GET", `${tablePath(id)}/advice`, { token });

/** @type {(id: string, token: string, after: number) => Promise<Api.EventPage>} */
export const getEvents = (id, token, after) => request("GET", `${tablePath(id)}/events?after=${after}`, { token });

/** @type {(id: string, round: number) => Promise<Api.RoundRecord>} */
export const getRound = (id, round) => request("GET", `${tablePath(id)}/rounds/${round}`);

/** @type {(id: string, round: number) => Promise<Api.Replay>} */
export const replayRound = (id, round) => request("GET", `${tablePath(id)}/rounds/${round}/replay`);

/** @type {(question: Api.HandQuestion) => Promise<Api.HandAnalysis>} */
export const analyzeHand = (body) => request("POST", "/v1/mahjong/analysis", { body });
