// The frame around every screen, and which screen the address asks for.
/** @import { Content } from "./ui/dom.js" */
import { API_ORIGIN } from "./api/request.js";
import { openLab } from "./lab/lab.js";
import { openLobby } from "./screens/lobby.js";
import { openReplay } from "./screens/replay.js";
import { openTable } from "./screens/table.js";
import { trafficButton, trafficPanel } from "./screens/traffic.js";
import { openVerify } from "./screens/verify.js";
import { Visit } from "./screens/visit.js";
import { h, mount, redraw } from "./ui/dom.js";
import { onKey } from "./ui/keyboard.js";
import { switchLanguage, t } from "./ui/language.js";
import { onClick } from "./ui/pointer.js";
import { toastView } from "./ui/toast.js";

/** @typedef {{ view(): Content, tools?(): Content, close?(): void }} Screen */

const TITLE = document.title;

/** It lasts through all of one table's screens, so no deal goes unseen during a replay. @type {Visit | undefined} */
let visit;

/** @returns {Screen} */
function openScreen() {
  const [, id, round, verify] = /^#\/table\/([\w-]+)(?:\/round\/(\d+)(\/verify)?$)?/.exec(location.hash) ?? [];
  if (visit?.id !== id) {
    visit?.end();
    visit = id ? new Visit(id) : undefined;
  }
  if (visit) return round ? (verify ? openVerify : openReplay)(visit, Number(round)) : openTable(visit);
  const [lab, situation = "1"] = /^#\/claims(?:\/(\d+))?$/.exec(location.hash) ?? [];
  return lab ? openLab(Number(situation)) : openLobby();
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
addEventListener("click", onClick, { capture: true });
addEventListener("hashchange", () => {
  screen.close?.();
  screen = openScreen();
  redraw();
});

mount(/** @type {Element} */ (document.getElementById("app")), () => {
  document.title = visit?.question ? `${t("Your turn", "轮到你了")} · ${TITLE}` : TITLE;
  return [header(), h("main", { key: location.hash }, screen.view()), trafficPanel(), toastView()];
});
