// The developer panel: requests and events as they pass, newest first.
/** @import { Entry } from "../api/traffic.js" */
import { redacted, traffic } from "../api/traffic.js";
import { h, redraw } from "../ui/dom.js";
import { t } from "../ui/language.js";

let isOpen = false;
let showsReads = false;
/** @type {WeakSet<Entry>} */
const unfolded = new WeakSet();

traffic.onchange = () => isOpen && redraw();

function toggle() {
  isOpen = !isOpen;
  redraw();
}

function toggleReads() {
  showsReads = !showsReads;
  redraw();
}

export function trafficButton() {
  const name = t("Events and requests", "事件与请求");
  return h(
    "button.tool",
    { onclick: toggle, "aria-pressed": isOpen, "aria-label": name, title: name },
    h("code", "{ }"),
  );
}

export function trafficPanel() {
  if (!isOpen) return null;
  const shown = traffic.entries.filter(({ title, status }) => showsReads || !title.startsWith("GET") || status !== 200);
  return h(
    "aside.traffic",
    h(
      "header",
      h("h2", t("Events and requests", "事件与请求")),
      h(
        "label.tick",
        h("input", { type: "checkbox", checked: showsReads, onchange: toggleReads }),
        t("Show GETs", "显示 GET"),
      ),
    ),
    h("div.entries", shown.map(entryView)),
  );
}

/** @param {Entry} entry */
function entryView(entry) {
  const { number, kind, title, status, data } = entry;
  const ontoggle = () => {
    unfolded.add(entry);
    redraw();
  };
  const isFailure = status !== undefined && (status === 0 || status >= 400);
  return h(
    "details",
    { key: number, "data-kind": kind, "data-failed": isFailure, ontoggle },
    h(
      "summary",
      h("b", kind === "event" ? "←" : "→", " ", title.replace(/tables\/[\w-]+/, "tables/{id}")),
      status !== undefined && h("i", status || "✗"),
      h(
        "span",
        redacted(data)
          .replace(/^{"id":\d+,"type":"\w+",/, "{")
          .slice(0, 160),
      ),
    ),
    unfolded.has(entry) && h("pre", redacted(data, 2)),
  );
}
