// Getting a seat and getting ready, each with entropy of our own for the next deal.
/** @import * as Api from "paizhuo" */
import { hex } from "./fairness.js";
import { recall, remember, witness } from "./memory.js";
import * as api from "./routes.js";

/** @param {number} bytes */
export const randomHex = (bytes) => hex(crypto.getRandomValues(new Uint8Array(bytes)));

/** Creates a table and, if the bots leave a seat, sits down. @param {Api.TableSetup} setup @param {string} name */
export async function host(setup, name) {
  const table = await api.createTable(setup);
  remember(table.id, { hostToken: table.hostToken });
  if (table.status === "waiting") await sit(table, name);
  return table.id;
}

/** @param {Api.TableView} table @param {string} name @param {number} [seat] */
export async function sit(table, name, seat) {
  const entropy = randomHex(16);
  const seated = await api.joinTable(table.id, { name, seat, entropy, token: randomHex(24) });
  remember(table.id, { seated, unfinished: table.game });
  witness(table.id, table.roundNumber + 1, { entropy, commitment: table.commitment });
}

/** Goes on from a finished table to the one that all its players share. Null if that has no place for us.
 * @param {string} id @param {string} token @param {string} name */
export async function rematch(id, token, name) {
  const { tableId, hostToken } = await api.rematch(id, token);
  const table = await api.getTable(tableId);
  if (table.status === "finished") return null;
  if (recall(tableId).seated) return tableId;
  if (table.seats.every((seat) => seat.name !== null)) return null;
  remember(tableId, { hostToken });
  await sit(table, name);
  return tableId;
}

/** @param {Api.Game} game @param {string} name */
export async function match(game, name) {
  const entropy = randomHex(16);
  const seated = await api.quickMatch({ game, name, entropy });
  remember(seated.tableId, { seated, unfinished: game, matched: true });
  witness(seated.tableId, 1, { entropy });
  return seated.tableId;
}

/** @param {Api.TableView} table @param {string} token */
export async function getReady(table, token) {
  const entropy = randomHex(16);
  await api.ready(table.id, token, { entropy });
  witness(table.id, table.roundNumber + 1, { entropy, commitment: table.commitment });
}
