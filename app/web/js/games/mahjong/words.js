/** @import * as Api from "paizhuo" */
/** @import { Words } from "../../ui/language.js" */
import { t } from "../../ui/language.js";
import { tileName } from "./tiles.js";

/** The ways to win, and to be paid for a kong: a payment's `reason` is one of these. @type {Record<string, Words>} */
export const REASONS = {
  discard: ["Win on a discard", "点炮"],
  selfDraw: ["Self-draw", "自摸"],
  heavenly: ["Heavenly hand", "天胡"],
  kongBloom: ["Win on a kong's replacement", "杠上花"],
  robKong: ["Robbed kong", "抢杠胡"],
  exposedKong: ["Exposed kong", "明杠"],
  addedKong: ["Added kong", "补杠"],
  concealedKong: ["Concealed kong", "暗杠"],
};

/** @type {Record<Api.HandPattern, Words>} */
export const PATTERNS = {
  heavenly: REASONS.heavenly,
  earthly: ["Earthly hand", "地胡"],
  fullFlush: ["Full flush", "清一色"],
  allHonors: ["All honors", "字一色"],
  fourConcealedPungs: ["Four concealed pungs", "四暗刻"],
  fourKongs: ["Four kongs", "四杠"],
  bigThreeDragons: ["Big three dragons", "大三元"],
  bigFourWinds: ["Big four winds", "大四喜"],
  littleFourWinds: ["Little four winds", "小四喜"],
  sevenPairs: ["Seven pairs", "七对"],
  thirteenOrphans: ["Thirteen orphans", "十三幺"],
};

/** @type {Record<string, Words>} */
const VERBS = {
  discard: ["Discard", "打出"],
  peng: ["Pung", "碰"],
  gang: ["Kong", "杠"],
  hu: ["Win", "胡"],
  pass: ["Pass", "过"],
};

/** @param {Pick<Api.Option, "type">} action */
export const verb = (action) => t(...VERBS[action.type]);

/** @param {Pick<Api.Option, "type"> & { tile?: string | null }} action */
export const describe = (action) => (action.tile ? `${verb(action)} ${tileName(action.tile)}` : verb(action));
