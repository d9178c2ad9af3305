// A record of the latest requests and events, for the developer panel.

/** @typedef {{ number: number, kind: "request" | "event", title: string, status?: number, data: unknown }} Entry */

const KEPT = 200;
const SECRETS = ["token", "hostToken", "streamUrl"];
let count = 0;

export const traffic = { entries: /** @type {Entry[]} */ ([]), onchange() {} };

/** @param {Omit<Entry, "number">} entry */
export function record(entry) {
  traffic.entries = [{ ...entry, number: ++count }, ...traffic.entries.slice(0, KEPT - 1)];
  traffic.onchange();
}

/** JSON without its tokens and keys, since the panel ends up in screenshots. @param {unknown} data */
export function redacted(data, indent = 0) {
  return JSON.stringify(data, (name, value) => (SECRETS.includes(name) ? "…" : value), indent);
}
