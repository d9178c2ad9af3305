// One stay at a table: what is known of it now, and everything that the visitor can do there.
/** @import * as Api from "paizhuo" */
/** @import { Refusal } from "../api/request.js" */
/** @import { Question } from "../games/index.js" */
import { follow } from "../api/follow.js";
import { forgetSeat, recall, remember, witnessDeal } from "../api/memory.js";
import * as api from "../api/routes.js";
import { getReady, host, match, rematch, sit } from "../api/seating.js";
import { GAMES } from "../games/index.js";
import { redraw } from "../ui/dom.js";
import { complain } from "../ui/toast.js";
import { goToTable, myName } from "./parts.js";

export class Visit {
  /** @type {Api.TableView | undefined} */
  table;
  /** Why the table cannot be shown. @type {Refusal | undefined} */
  refusal;
  /** The latest actions to happen before the visitor's eyes. @type {{ id: number, uses: Api.Use[] } | undefined} */
  news;
  isOnline = true;
  #unfollow = () => {};
  #isOver = false;
  #token = "";
  #answeredId = 0;
  #arrivalId = Infinity;
  #serverAheadMs = 0;

  /** @param {string} id */
  constructor(id) {
    this.id = id;
    this.hostToken = recall(id).hostToken;
    this.#follow();
  }

  end() {
    this.#isOver = true;
    this.#unfollow();
  }

  #follow() {
    this.#unfollow();
    if (this.#isOver) return;
    const { seated, lastDealId = 0 } = recall(this.id);
    this.#token = seated?.token ?? "";
    [this.#answeredId, this.#arrivalId] = [0, Infinity];
    // A seat reads on from its last deal, so that it witnesses every hand that it is dealt.
    this.#unfollow = follow(this.id, seated, seated && lastDealId, {
      onView: (table) => {
        this.table = table;
        this.#arrivalId = Math.min(this.#arrivalId, table.lastEventId);
        if (seated && table.status === "finished") remember(this.id, { unfinished: undefined });
        redraw();
      },
      onEvent: (event) => {
        if (event.type === "clock") this.#serverAheadMs = Date.parse(event.now) - Date.now();
        if (event.type === "deal" && seated) {
          witnessDeal(this.id, seated.seat, event);
          redraw();
        }
        if ((event.type === "use" || event.type === "multiUse") && event.id > this.#arrivalId) {
          this.news = { id: event.id, uses: event.type === "use" ? [event] : event.uses };
        }
      },
      onConnection: (isOnline) => {
        this.isOnline = isOnline;
        redraw();
      },
      onRefused: (refusal) => {
        if (seated) forgetSeat(this.id);
        if (seated && refusal.problem?.code === "bad_token") {
          complain(refusal);
          this.#follow();
        } else this.refusal = refusal;
        redraw();
      },
    });
  }

  /** When the choice in play runs out, on this device's clock. */
  get deadline() {
    const deadline = this.table?.hint?.deadline ?? this.table?.deadline;
    return deadline ? Date.parse(deadline) - this.#serverAheadMs : null;
  }

  /** Where the visitor sat in a round. A newcomer to a seat did not play its last hand. @param {number} round */
  seatIn = (round) => recall(this.id).rounds?.[round]?.dealt?.seat ?? null;

  /** @returns {Question | undefined} */
  get question() {
    const hint = this.table?.hint;
    if (!hint || hint.id === this.#answeredId) return undefined;
    const advise = () => api.getAdvice(this.id, this.#token).then(({ action }) => action, complain);
    return { hint, answer: (option) => this.#answer(hint.id, option), advise: this.table?.advice ? advise : undefined };
  }

  /** @param {number} hintId @param {Api.Option} option */
  async #answer(hintId, option) {
    this.#answeredId = hintId;
    redraw();
    try {
      await api.act(this.id, this.#token, { ...option, hintId });
    } catch (error) {
      this.#answeredId = 0;
      complain(error);
    }
  }

  /** @param {Api.TableView} table @param {number} seat */
  async sit(table, seat) {
    await sit(table, myName(), seat);
    this.#follow();
  }

  /** @param {Api.TableView} table */
  getReady = (table) => getReady(table, this.#token);

  /** The host may be gone by a later round, so then any player may fill a seat. */
  get mayAddBots() {
    return Boolean(this.hostToken || (this.#token && this.table?.roundNumber));
  }

  /** @param {number} seat */
  addBot = (seat) => api.addBot(this.id, this.hostToken ?? this.#token, { seat });

  /** @param {boolean} on */
  setAutoplay = (on) => api.setAutoplay(this.id, this.#token, { on });

  /** @param {number} seat */
  async leave(seat) {
    this.#unfollow(); // Leaving closes the stream, which would look like being removed.
    try {
      await api.leaveSeat(this.id, this.#token, seat);
    } catch (error) {
      this.#follow();
      throw error;
    }
    forgetSeat(this.id);
    location.assign("#/");
  }

  /** Another quick match, a rematch with the same people, or failing that a table like this one.
   * @param {Api.TableView} table */
  async playAgain(table) {
    if (recall(this.id).matched) return goToTable(await match(table.game, myName()));
    const shared = this.#token && (await rematch(this.id, this.#token, myName()));
    goToTable(shared || (await host(setupLike(table), myName())));
  }
}

/** @param {Api.TableView} table */
function setupLike({ game, rules, rounds, turnSeconds, pace, botLevel, advice, listed, seats }) {
  const bots = Math.min(seats.filter((seat) => seat.bot).length, GAMES[game].seats - 1);
  return /** @type {Api.TableSetup} */ ({ game, rules, rounds, turnSeconds, pace, botLevel, advice, listed, bots });
}
