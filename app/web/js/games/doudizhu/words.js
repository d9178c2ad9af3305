/** @import * as Api from "paizhuo" */
/** @import { Words } from "../../ui/language.js" */
import { t } from "../../ui/language.js";

/** @type {Record<Api.PlayKind, Words>} */
const KINDS = {
  single: ["Single", "单张"],
  pair: ["Pair", "对子"],
  trio: ["Trio", "三张"],
  trioSingle: ["Trio with a single", "三带一"],
  trioPair: ["Trio with a pair", "三带二"],
  straight: ["Straight", "顺子"],
  pairChain: ["Pair chain", "连对"],
  airplane: ["Airplane", "飞机"],
  airplaneSingles: ["Airplane with singles", "飞机带单"],
  airplanePairs: ["Airplane with pairs", "飞机带对"],
  fourSingles: ["Four with two", "四带二"],
  fourPairs: ["Four with two pairs", "四带两对"],
  bomb: ["Bomb", "炸弹"],
  rocket: ["Rocket", "王炸"],
};

/** @param {Api.Option} action */
export function describe(action) {
  switch (action.type) {
    case "play":
      return t(...KINDS[action.kind]);
    case "bid":
      return t(`Bid ${action.points}`, `${action.points} 分`);
    case "call":
      return t("Call landlord", "叫地主");
    case "rob":
      return t("Rob landlord", "抢地主");
    case "double":
      return t("Double", "加倍");
    default:
      return t("Pass", "不要");
  }
}

/** As `describe`, but a pass is named for what it declines. @param {Api.Option} action @param {Api.DoudizhuRound} round */
export function label(action, round) {
  if (action.type !== "pass") return describe(action);
  if (round.phase === "doubling") return t("No double", "不加倍");
  if (round.phase !== "bidding") return t("Pass", "不出");
  return t("Pass", round.rules.bidding === "rob" && round.bid > 0 ? "不抢" : "不叫");
}
