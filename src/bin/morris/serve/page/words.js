// Values and sides in words.

/** @import {Analysis, Layout, Side, Value, Values} from "./api.js" */

/** @type {Side[]} */
export const SIDES = ["white", "black"];

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} text */
export const sentence = (text) => capital(text).replace(/^[A-Z](?=\d)/, text.charAt(0)) + (/[.?!…]$/.test(text) ? "" : ".");

/**
 * @param {Side} side
 * @returns {Side}
 */
export const opponent = (side) => (side === "white" ? "black" : "white");

/**
 * @param {number} count
 * @param {string} one
 * @param {string} many
 */
export const counted = (count, one, many) => `${count} ${count === 1 ? one : many}`;

/**
 * As in "win in 9".
 * @param {Value} value
 */
export const brief = ({ value, plies }) => (plies === null ? value : `${value} in ${plies}`);

/**
 * As in "W9".
 * @param {Value} value
 */
export const letter = ({ value, plies }) => value.charAt(0).toUpperCase() + (plies ?? "");

/**
 * As in "Black wins in 8 plies".
 * @param {Value} value for `side`
 * @param {Side} side
 */
export function verdict({ value, plies }, side) {
  if (value === "draw") return "a draw with best play";
  const distance = plies === null ? "" : ` in ${counted(plies, "ply", "plies")}`;
  return `${capital(value === "win" ? side : opponent(side))} wins${distance}`;
}

/**
 * The value to play by: where the move limit changes the outcome, that outcome.
 * @param {Values} values
 * @returns {Value}
 */
export function labelOf({ value, plies, limited }) {
  return limited && limited.value !== value ? { value: limited.value, plies: null } : { value, plies };
}

/**
 * As in "White to move: White wins in 131 plies, but the 100-ply rule draws it".
 * @param {Analysis} analysis
 * @param {boolean} withValue
 */
export function standing(analysis, withValue) {
  const { ending, side, value, limited, limit } = analysis;
  const turn = `${capital(side)} to move`;
  if (ending || !withValue || labelOf(analysis).value === "unknown") return ending?.text ?? turn;
  if (value === "unknown") return `${turn}: ${verdict(labelOf(analysis), side)}`;
  const isOverruled = limited && limited.value !== value;
  return `${turn}: ${verdict(analysis, side)}${isOverruled ? `, but the ${limit ?? "move"}-ply rule draws it` : ""}`;
}

/**
 * As in "Nine Men's Morris: no flying, a move limit of 100 plies".
 * @param {Layout} layout
 */
export const rulesInWords = ({ title, house_rules }) => `${title}: ${house_rules.join(", ") || "the usual rules"}`;

/** @param {number} bytes */
export function size(bytes) {
  const power = Math.min(5, Math.floor(Math.log10(Math.max(bytes, 1)) / 3));
  return `${Number((bytes / 1000 ** power).toPrecision(2))} ${["bytes", "kB", "MB", "GB", "TB", "PB"][power]}`;
}

/** @param {number} seconds */
export function duration(seconds) {
  /** @type {[number, string][]} */
  const units = [[86_400, "day"], [3600, "hour"], [60, "minute"]];
  const [length, name] = units.find(([length]) => seconds >= 1.5 * length) ?? [1, "second"];
  return counted(Math.max(1, Math.round(seconds / length)), name, `${name}s`);
}
