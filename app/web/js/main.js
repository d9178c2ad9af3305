// The frame around every screen, and which screen the address asks for.
/** @import { Content } from "./ui/dom.js" */
import { API_ORIGIN } from "./api/request.js";
import { openLab } from "./lab/lab.js";
import { openLobby } from "./screens/lobby.js";
import { openReplay } from "./screens/replay.js";
import { openTable } from "./screens/table.js";
import { trafficButton, trafficPanel } from "./screens/traffic.js";
import { openVerify } from "./screens/verify.js";
import { h, mount, redraw } from "./ui/dom.js";
import { onKey } from "./ui/keyboard.js";
import { switchLanguage, t } from "./ui/language.js";
import { toastView } from "./ui/toast.js";

/** @typedef {{ view(): Content, tools?(): Content, close?(): void }} Screen */

/** @type {[RegExp, (...parts: string[]) => Screen][]} */
const ROUTES = [
  [/^#\/table\/([\w-]+)\/round\/(\d+)\/verify$/, (id, round) => openVerify(id, Number(round))],
  [/^#\/table\/([\w-]+)\/round\/(\d+)$/, (id, round) => openReplay(id, Number(round))],
  [/^#\/table\/([\w-]+)/, openTable],
  [/^#\/claims(?:\/(\d+))?$/, (number = "1") => openLab(Number(number))],
];

function openScreen() {
  for (const [pattern, open] of ROUTES) {
    const found = pattern.exec(location.hash);
    if (found) return open(...found.slice(1));
  }
  return openLobby();
}

let screen = openScreen();

const header = () =>
  h(
    "header.bar",
    h("a.brand", { href: "#/" }, h("img", { src: "icon.svg", alt: "" }), h("b", "牌桌"), h("span", "paizhuo")),
    h(
      "nav",
      screen.tools?.() ?? [
        h("a.tool", { href: "#/claims" }, t("Claim lab", "碰杠胡演示")),
        h("a.tool", { href: `${API_ORIGIN}/docs` }, "API"),
      ],
      trafficButton(),
      h("button.tool", { onclick: switchLanguage, lang: t("zh-Hans", "en") }, t("中文", "EN")),
    ),
  );

addEventListener("keydown", onKey);
addEventListener("hashchange", () => {
  screen.close?.();
  screen = openScreen();
  redraw();
});

mount(/** @type {Element} */ (document.getElementById("app")), () => [
  header(),
  h("main", { key: location.hash }, screen.view()),
  trafficPanel(),
  toastView(),
]);
