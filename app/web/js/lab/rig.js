// A staged table with this page in all four seats. Nothing happens there unless we act, so it reads events
// after each action and holds no stream: a browser has only six connections to a host.
/** @import * as Api from "paizhuo" */
/** @import { Move, Situation } from "./situations.js" */
import { Refusal } from "../api/request.js";
import * as api from "../api/routes.js";
import { randomHex } from "../api/seating.js";
import { record } from "../api/traffic.js";
import { readMoves, stack } from "./situations.js";

/** @typedef {Api.LoggedEvent | { type: "sent", action: Api.Action, outcome: string }} Line What a seat heard or said. */

export class RiggedSeat {
  /** @type {Line[]} */
  lines = [];
  /** The latest, open or not: answering a closed one shows what a late answer gets. @type {Api.HintEvent | undefined} */
  hint;

  #lastId = 0;

  /** @param {Api.TableView} table @param {Api.Seated} seated */
  constructor(table, { seat, token }) {
    this.view = table;
    this.seat = seat;
    this.token = token;
  }

  async catchUp() {
    const { events } = await api.getEvents(this.view.id, this.token, this.#lastId);
    for (const event of events) {
      record({ kind: "event", title: `${event.id} ${event.type} (seat ${this.seat})`, data: event });
      if (event.type === "hint") this.hint = event;
      this.#lastId = event.id;
    }
    if (events.length) this.view = await api.getTable(this.view.id, this.token);
    this.lines.push(...events);
  }

  /** @param {Move["action"] | Api.Option} choice */
  async send(choice) {
    const action = /** @type {Api.Action} */ ({ ...choice, hintId: this.hint?.id ?? 0 });
    const outcome = await api.act(this.view.id, this.token, action).then(
      () => "204",
      (error) => {
        if (error instanceof Refusal && error.problem) return `${error.problem.status} ${error.problem.code}`;
        throw error;
      },
    );
    this.lines.push({ type: "sent", action, outcome });
  }
}

/** @param {RiggedSeat[]} seats @param {number} seat @param {Move["action"] | Api.Option} action */
export async function play(seats, seat, action) {
  await seats[seat].send(action);
  await Promise.all(seats.map((one) => one.catchUp()));
}

/** @param {Situation} situation */
export async function rig(situation) {
  const table = await api.createTable({ game: "mahjong", deck: stack(situation), turnSeconds: null, pace: "instant" });
  const join = (/** @type {number} */ seat) =>
    api.joinTable(table.id, { name: `Seat ${seat}`, seat, token: randomHex(24) });
  const seats = (await Promise.all([0, 1, 2, 3].map(join))).map((seated) => new RiggedSeat(table, seated));
  for (const { seat, action } of readMoves(situation.leadUp)) {
    await seats[seat].catchUp();
    await seats[seat].send(action);
  }
  await Promise.all(seats.map((seat) => seat.catchUp()));
  for (const seat of seats) seat.lines = seat.lines.slice(-1);
  return seats;
}
