// Values and sides in words.

/** @import {Analysis, Layout, Side, Value, Values} from "./api.js" */

/** @type {Side[]} */
export const SIDES = ["white", "black"];

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} text */
export const sentence = (text) =>
  capital(text).replace(/^[A-Z](?=\d)/, text.charAt(0)) + (/[.?!…]$/.test(text) ? "" : ".");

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
 * What the ordinary tables have, where a draw rule has made a draw of it or may do so.
 * @param {Values} values
 */
export const overruled = ({ value, unlimited }) =>
  unlimited && unlimited.value !== "unknown" && unlimited.value !== value ? unlimited : null;

/**
 * As in "White to move: White wins in 131 plies, unless the 100-ply rule draws it".
 * @param {Analysis} analysis
 * @param {boolean} withValue
 */
export function standing(analysis, withValue) {
  const { ending, side, value, limited, limit } = analysis;
  const turn = `${capital(side)} to move`;
  if (ending || !withValue) return ending?.text ?? turn;
  const unlimited = overruled(analysis);
  if (!unlimited) return value === "unknown" ? turn : `${turn}: ${verdict(analysis, side)}`;
  const isByLimit = limit !== null && (limited ? limited.value === "draw" : value === "unknown");
  const rule = isByLimit ? `the ${limit}-ply rule` : "a draw rule";
  if (value === "unknown") return `${turn}: ${verdict({ ...unlimited, plies: null }, side)}, unless ${rule} draws it`;
  return `${turn}: ${verdict(unlimited, side)}, but ${rule} draws it`;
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
  const units = [
    [86_400, "day"],
    [3600, "hour"],
    [60, "minute"],
  ];
  const [length, name] = units.find(([length]) => seconds >= 1.5 * length) ?? [1, "second"];
  return counted(Math.max(1, Math.round(seconds / length)), name, `${name}s`);
}
