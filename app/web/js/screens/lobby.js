/** @import * as Api from "paizhuo" */
/** @import { Screen } from "../main.js" */
import { rememberedTables } from "../api/memory.js";
import { listTables } from "../api/routes.js";
import { host, match } from "../api/seating.js";
import { GAME_NAMES, GAMES } from "../games/index.js";
import { attempt } from "../ui/attempt.js";
import { h, redraw } from "../ui/dom.js";
import { t } from "../ui/language.js";
import { avatar, nameOf } from "../ui/players.js";
import { createDialog, openCreateDialog } from "./create.js";
import { goToTable, myName, nameField, tableFacts, tableLink } from "./parts.js";

const LIST_REFRESH_MS = 4000;

/** @returns {Screen} */
export function openLobby() {
  /** Null while the server cannot be reached. @type {Api.TableSummary[] | null} */
  let tables = [];

  async function refresh() {
    if (document.hidden) return;
    tables = await Promise.all([listTables("waiting"), listTables("playing")]).then(
      (pages) => pages.flatMap((page) => page.tables),
      () => null,
    );
    redraw();
  }
  const timer = setInterval(refresh, LIST_REFRESH_MS);
  refresh();

  return {
    close: () => clearInterval(timer),
    view: () =>
      h(
        "div.lobby",
        h("div.welcome", h("h1", t("Pull up a chair.", "来，坐下打一局。")), nameField()),
        unfinished(),
        h("div.games", GAME_NAMES.map(gameCard)),
        h("section.listed", h("h2", t("Open tables", "公开牌桌")), listing(tables)),
        createDialog(),
      ),
  };
}

/** @param {Api.Game} name */
function gameCard(name) {
  const game = GAMES[name];
  const setup = { game: name, bots: game.seats - 1, turnSeconds: 60, advice: true };
  const playBots = attempt(() => host(setup, myName()).then(goToTable));
  const findMatch = attempt(() => match(name, myName()).then(goToTable));
  return h(
    "section.game",
    { "aria-label": game.name() },
    h("div.cover", { "aria-hidden": true }, game.show(game.cover)),
    h("h2", game.name()),
    h("p.muted", game.blurb()),
    h("button.primary", { onclick: playBots }, t("Play against bots", "人机对战")),
    h("button", { onclick: findMatch }, t("Quick match", "快速匹配")),
    h("button", { onclick: () => openCreateDialog(name) }, t("Create a table", "创建牌桌")),
  );
}

function unfinished() {
  const [id, memory] = rememberedTables().find(([, { unfinished }]) => unfinished) ?? [];
  if (!id || !memory?.unfinished) return null;
  const game = GAMES[memory.unfinished].name();
  return h("a.resume", { href: tableLink(id) }, t(`Back to your ${game} table →`, `回到你的${game}牌桌 →`));
}

/** @param {Api.TableSummary[] | null} tables */
function listing(tables) {
  if (!tables) return h("p.empty", t("The server cannot be reached.", "连不上服务器。"));
  if (!tables.length)
    return h(
      "p.empty",
      t("None right now. Take a quick match, or create one.", "暂时没有。试试快速匹配，或者自己开一桌。"),
    );
  return h("ul.tables", tables.map(listedTable));
}

/** @param {Api.TableSummary} table */
function listedTable(table) {
  const hasRoom = table.seats.some((seat) => seat.name === null);
  return h(
    "li",
    { key: table.id },
    h("b", GAMES[table.game].name()),
    h("span.faces", { title: table.seats.map(nameOf).join(", ") }, table.seats.map(avatar)),
    tableFacts(table),
    h("a.button", { href: tableLink(table.id) }, hasRoom ? t("Join", "加入") : t("Watch", "观战")),
  );
}
