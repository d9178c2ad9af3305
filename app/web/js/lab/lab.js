// The claim lab: stage a situation, answer for every seat, and see what each one is told.
/** @import * as Api from "paizhuo" */
/** @import { Screen } from "../main.js" */
/** @import { Line, RiggedSeat } from "./rig.js" */
/** @import { Move } from "./situations.js" */
import { meldRow, tile } from "../games/mahjong/tiles.js";
import { describe } from "../games/mahjong/words.js";
import { whenLoaded } from "../screens/parts.js";
import { settlement } from "../screens/settlement.js";
import { attempt } from "../ui/attempt.js";
import { h, redraw } from "../ui/dom.js";
import { keyButton } from "../ui/keyboard.js";
import { t } from "../ui/language.js";
import { play, rig } from "./rig.js";
import { readMoves, SITUATIONS } from "./situations.js";

/** @param {number} seat */
const seatName = (seat) => t(`Seat ${seat}`, `座位 ${seat}`);

/** @param {number} number From 1. @returns {Screen} */
export function openLab(number) {
  const situation = SITUATIONS[number - 1] ?? SITUATIONS[0];
  const script = readMoves(situation.script);
  /** How much of the script has been played. Null once an answer has departed from it. @type {number | null} */
  let done = 0;
  let bench = whenLoaded(rig(situation), benchView);

  function restart() {
    [done, bench] = [0, whenLoaded(rig(situation), benchView)];
    redraw();
  }

  /** @param {RiggedSeat[]} seats */
  function benchView(seats) {
    const next = done === null ? undefined : script.at(done);
    /** @param {number} seat @param {Move["action"] | Api.Option} action */
    const answer = (seat, action) =>
      attempt(async () => {
        await play(seats, seat, action);
        const isNext = next?.seat === seat && next.action.type === action.type;
        const isSameTile = !next?.action.tile || ("tile" in action && action.tile === next.action.tile);
        done = done !== null && isNext && isSameTile ? done + 1 : null;
      });
    const step = (/** @type {Move} */ move, /** @type {number} */ index) =>
      h("li", { "aria-current": index === done }, `${seatName(move.seat)} · ${describe(move.action)}`);
    const { view } = seats[0];
    const named = view.seats.map((seat) => ({ ...seat, name: seatName(seat.seat) }));
    return [
      h(
        "div.script",
        h("ol.chips", script.map(step)),
        keyButton(
          "button.primary",
          "N",
          { disabled: !next, onclick: next && answer(next.seat, next.action) },
          t("Next step", "下一步"),
        ),
        keyButton("button", "R", { onclick: restart }, t("Start over", "重来")),
      ),
      h(
        "div.benches",
        seats.map((seat) => seatView(seat, (option) => answer(seat.seat, option))),
      ),
      view.settlement && h("section.sheet.outcome", settlement(view.settlement, { ...view, seat: null, seats: named })),
    ];
  }

  const link = (/** @type {typeof situation} */ one, /** @type {number} */ index) =>
    h(
      "li",
      h(
        "a",
        { href: `#/claims/${index + 1}`, "aria-current": one === situation },
        h("b", index + 1),
        h("span", t(...one.title)),
      ),
    );
  return {
    view: () =>
      h(
        "div.lab",
        h("ol.situations", SITUATIONS.map(link)),
        h(
          "div.experiment",
          h("h1", t(...situation.title)),
          h(
            "p.muted",
            t(
              "Follow the steps, or answer for any seat in any order.",
              "可以按步骤演示，也可以按任意顺序替每个座位作答。",
            ),
          ),
          bench(),
        ),
      ),
  };
}

/** @param {RiggedSeat} seat @param {(option: Api.Option) => () => void} answer */
function seatView({ seat, view, hint, lines }, answer) {
  const round = /** @type {Api.MahjongRound} */ (view.round);
  const mayDiscard = view.hint?.options.some((option) => option.type === "discard");
  const isUnanswered = lines.findLast((line) => line.type === "hint" || line.type === "sent")?.type === "hint";
  const claims = (isUnanswered && hint?.options.filter((option) => option.type !== "discard")) || [];
  const held = (/** @type {string} */ code) =>
    h("button", { disabled: !mayDiscard, onclick: answer({ type: "discard", tile: code }) }, tile(code));
  return h(
    "section.bench",
    { "aria-label": seatName(seat), "aria-current": view.hint !== null },
    h("h2", seatName(seat)),
    h(
      "div.answers",
      round.pending && h("small", t("Waiting for the others…", "等待其他玩家…")),
      claims.map((option) => h(view.hint ? "button.primary" : "button", { onclick: answer(option) }, describe(option))),
      claims.length > 0 &&
        !view.hint &&
        h("small.muted", t("The hint has closed. Try it anyway.", "提示已失效，可以试试再发。")),
    ),
    h("div.melds", round.melds[seat].map(meldRow), h("span.tiles", round.hand?.map(held))),
    h(
      "ol.lines",
      lines.map((line) => h("li", { "data-type": line.type }, brief(line))),
    ),
  );
}

/** A line in the wire's own words. @param {Line} line */
function brief(line) {
  const words = (/** @type {Api.Option | Api.Action} */ action) =>
    [action.type, "tile" in action && action.tile, "kind" in action && action.kind].filter(Boolean).join(" ");
  switch (line.type) {
    case "sent":
      return `→ ${words(line.action)}: ${line.outcome}`;
    case "hint":
      return `← hint ${[...new Set(line.options.map((option) => option.type))].join(" | ")}`;
    case "wait":
      return `← wait ${line.isKeep ? "isKeep" : line.reason === "turn" ? `turn, seat ${line.seat}` : line.reason}`;
    case "use":
      return `← use seat ${line.seat} ${words(line.action)}`;
    case "multiUse":
      return `← multiUse seats ${line.uses.map((use) => use.seat).join(", ")} hu`;
    default:
      return `← ${line.type}`;
  }
}
