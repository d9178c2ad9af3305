// Keeps a table's view current. The stream says when something has happened, and the view says how things
// stand now, so the page needs no rule of either game.
/** @import * as Api from "paizhuo" */
import { API_ORIGIN, Refusal } from "./request.js";
import { getTable, tablePath } from "./routes.js";
import { record } from "./traffic.js";

/** @type {Api.Event["type"][]} */
const EVENT_TYPES = [
  "snapshot",
  "clock",
  "seat",
  "deal",
  "hint",
  "wait",
  "use",
  "multiUse",
  "landlord",
  "settle",
  "end",
];
const LONGEST_RETRY_MS = 4000;

/**
 * @typedef {object} Listener
 * @property {(table: Api.TableView) => void} onView
 * @property {(event: Api.Event) => void} onEvent
 * @property {(online: boolean) => void} onConnection
 * @property {(refusal: Refusal) => void} onRefused The table or the seat is gone, and following has stopped.
 */

/**
 * @param {string} id
 * @param {Api.Seated | undefined} seated Without a seat, it follows as a spectator.
 * @param {number | undefined} after The last event already seen. Without it the stream starts from now.
 * @param {Listener} listener
 * @returns {() => void} Stops following.
 */
export function follow(id, seated, after, listener) {
  /** @type {EventSource} */
  let source;
  let [shownId, failures, reopenTimer, refreshTimer] = [-1, 0, 0, 0];
  let [stopped, fetching, stale] = [false, false, false];

  function open() {
    const url = new URL(seated?.streamUrl ?? `${tablePath(id)}/stream`, API_ORIGIN);
    if (after !== undefined) url.searchParams.set("after", String(after));
    source = new EventSource(url);
    for (const type of EVENT_TYPES) source.addEventListener(type, (message) => receive(JSON.parse(message.data)));
    source.onopen = () => {
      failures = 0;
      listener.onConnection(true);
      refresh();
    };
    // An EventSource gives up for good on any status but 200, such as a proxy's 502, so we do the reopening.
    source.onerror = () => {
      source.close();
      listener.onConnection(false);
      reopenTimer = setTimeout(open, Math.min(250 * 2 ** failures++, LONGEST_RETRY_MS));
      refresh(); // The stream does not say why it failed, and this request does.
    };
  }

  /** @param {Api.Event} event */
  function receive(event) {
    record({ kind: "event", title: "id" in event ? `${event.id} ${event.type}` : event.type, data: event });
    listener.onEvent(event);
    if (event.type === "clock") return;
    after = event.id;
    if (event.type === "end" || (event.type === "snapshot" && event.table.status === "finished")) source.close();
    if (event.id > shownId) refresh();
  }

  /** One request at a time, so views arrive in order and a burst of events costs two requests at most. */
  async function refresh() {
    stale = fetching;
    if (fetching || stopped) return;
    fetching = true;
    clearTimeout(refreshTimer);
    try {
      const table = await getTable(id, seated?.token);
      if (stopped) return;
      shownId = table.lastEventId;
      listener.onView(table);
      // No event tells who is connected, so look again now and then.
      const isAnyoneAway = table.seats.some((seat) => seat.name !== null && !seat.bot && !seat.connected);
      if (table.status !== "finished") refreshTimer = setTimeout(refresh, isAnyoneAway ? 2000 : 10_000);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.isPassing) refreshTimer = setTimeout(refresh, 1000 * Math.max(1, error.retryAfter));
      else if (!stopped) {
        stop();
        listener.onRefused(error);
      }
    } finally {
      fetching = false;
      if (stale) refresh();
    }
  }

  function stop() {
    stopped = true;
    source.close();
    clearTimeout(reopenTimer);
    clearTimeout(refreshTimer);
  }

  open();
  return stop;
}
