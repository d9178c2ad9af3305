// "Verify this deal": the checks, in words.
/** @import * as Api from "paizhuo" */
/** @import { Check } from "../api/fairness.js" */
/** @import { Screen } from "../main.js" */
/** @import { Words } from "../ui/language.js" */
/** @import { Visit } from "./visit.js" */
import { checkDeal } from "../api/fairness.js";
import { recall } from "../api/memory.js";
import { getRound, getTable } from "../api/routes.js";
import { GAMES } from "../games/index.js";
import { h } from "../ui/dom.js";
import { t } from "../ui/language.js";
import { asPlayedBy, playerName } from "../ui/players.js";
import { inHindsight } from "./hindsight.js";
import { whenLoaded } from "./parts.js";

/** @type {Record<Check, Words>} */
const CLAIMS = {
  secret: ["The revealed secret hashes to the commitment.", "公开的密钥经 SHA-256 后等于承诺值。"],
  commitment: [
    "That is the commitment that this browser was given for the round.",
    "它就是本浏览器在这一局收到的承诺值。",
  ],
  entropy: ["Your own random number is in the seed.", "种子里包含你自己的随机数。"],
  shuffle: [
    "Shuffling with the seed, in this browser, gives the recorded deck.",
    "在本浏览器里用种子重新洗牌，得到的牌序与记录一致。",
  ],
  hand: ["The hand that you were dealt is your part of that deck.", "你拿到的手牌正是这副牌里属于你的那一段。"],
};

/** @type {Record<string, Words>} */
const OBSTACLES = {
  stacked: [
    "The table's creator laid out this deck, so there is no shuffle to check.",
    "这副牌由房主指定，没有洗牌可供验证。",
  ],
  withheld: [
    "The seed gives away later deals, so it stays hidden until the last round is over.",
    "种子会泄露后面的牌，最后一局结束后才会公开。",
  ],
  insecure: [
    "Browsers offer SHA-256 only on https and localhost. Open this page there to verify.",
    "浏览器只在 https 或 localhost 下提供 SHA-256，请在那里打开本页再验证。",
  ],
};

/** @param {string} id @param {number} number */
async function examine(id, number) {
  const [table, record] = await Promise.all([getTable(id), getRound(id, number)]);
  const { seed } = record;
  if (table.dealing === "stacked" && number === 1) return { table, record, obstacle: OBSTACLES.stacked };
  if (seed === null) return { table, record, obstacle: OBSTACLES.withheld };
  if (!isSecureContext) return { table, record, obstacle: OBSTACLES.insecure };
  return {
    table,
    record,
    checks: await checkDeal({ ...record, seed }, GAMES[table.game], recall(id).rounds?.[number] ?? {}),
  };
}

/** @param {Visit} visit @param {number} number @returns {Screen} */
export function openVerify(visit, number) {
  return inHindsight(visit, number, "verify", {
    view: whenLoaded(examine(visit.id, number), ({ table, record, checks, obstacle }) =>
      h(
        "section.sheet.verify",
        checks
          ? verdict(checks, meaningOf(table, record))
          : [h("h1", t("This deal cannot be checked", "无法验证这次发牌")), h("p", t(...obstacle))],
        h(
          "dl",
          record.commitment && [h("dt", t("Commitment", "承诺值")), h("dd", h("code", record.commitment))],
          record.seed && [h("dt", t("Seed", "种子")), h("dd", h("code", record.seed))],
          dealtHands(table, record),
        ),
      ),
    ),
  });
}

/** What passing the checks shows, and no more. @param {Api.TableView} table @param {Api.RoundRecord} record */
function meaningOf(table, record) {
  if (!record.commitment)
    return t(
      "The table's creator chose the seed, and so could know the cards.",
      "种子由房主指定，房主可能事先知道牌。",
    );
  const unchanged = t(
    "So the cards came from the committed secret and never changed. ",
    "可见这副牌来自事先承诺的密钥，中途没有改动。",
  );
  // A quick match sends its entropy before it has seen the commitment.
  if (recall(table.id).matched) return unchanged;
  return (
    unchanged +
    t(
      "If every player finds their own random number in the seed, the server could not have chosen the deal.",
      "如果每位玩家都能在种子里找到自己的随机数，服务器就无法挑选牌局。",
    )
  );
}

/** @param {Map<Check, boolean>} checks @param {string} meaning */
function verdict(checks, meaning) {
  const isSound = [...checks.values()].every(Boolean);
  const line = (/** @type {[Check, boolean]} */ [check, holds]) =>
    h("li", { "data-holds": String(holds) }, h("b", holds ? "✓" : t("✗ False:", "✗ 不成立：")), t(...CLAIMS[check]));
  return [
    h("h1", isSound ? t("The deal checks out", "发牌验证通过") : t("The deal does not check out", "发牌验证未通过")),
    h("ul.checks", [...checks].map(line)),
    isSound && h("p.muted", meaning),
  ];
}

/** @param {Api.TableView} table @param {Api.RoundRecord} record */
function dealtHands(table, record) {
  const { show, handSize } = GAMES[table.game];
  const deck = record.redeals.at(-1) ?? record.deck;
  return asPlayedBy(table, record.names).seats.map((seat, index) => [
    h("dt", playerName(seat)),
    h("dd", show(deck.slice(index * handSize, (index + 1) * handSize))),
  ]);
}
