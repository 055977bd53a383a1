// A reviewed game's verdicts, in words and tables.

/** @import {Player, Ply} from "./api.js" */
import { html, part } from "./dom.js";
import { SIDES, brief, capital, counted } from "./words.js";

/** @param {Ply} ply */
export const before = (ply) => ({ value: ply.before, plies: ply.before_plies });
/** @param {Ply} ply */
export const after = (ply) => ({ value: ply.after, plies: ply.after_plies });
/** @param {Ply} ply */
export const isJudged = (ply) => before(ply).value !== "unknown" && after(ply).value !== "unknown";

/**
 * It leads with what was not judged.
 * @param {Ply[]} plies
 */
export function overall(plies) {
  const unjudged = plies.filter((ply) => !isJudged(ply)).length;
  const counts = SIDES.map((side) => `${capital(side)} ${plies.filter((ply) => ply.mistake && ply.side === side).length}`);
  if (unjudged === 0) return `mistakes: ${counts.join(", ")}`;
  if (unjudged === plies.length) return "no move was judged, for lack of tables";
  return `${unjudged} of the ${counted(plies.length, "move", "moves")} were not judged, for lack of tables. Mistakes in the rest: ${counts.join(", ")}`;
}

/**
 * @param {Ply} ply a mistake
 * @param {() => void} visit
 * @param {() => void} visitBetter
 */
export function mistake(ply, visit, visitBetter) {
  const name = html("b", {}, `${ply.number}${ply.side === "white" ? "." : "…"} ${ply.move}${ply.decisive ? "??" : "?"}`);
  const change = ` ${capital(ply.side)}: ${brief(before(ply))} → ${brief(after(ply))}`;
  const weight = ply.decisive ? [" ", html("strong", { className: "chip loss" }, "Decided the game")] : [];
  const better = ply.better.length ? [html("button", { className: "better", onclick: visitBetter }, `Better: ${ply.better.join(" ")}`)] : [];
  return html("li", {}, html("button", { onclick: visit }, name, change, ...weight), ...better);
}

/** @param {Player[]} players */
export function listPlayers(players) {
  const percent = (/** @type {number | null | undefined} */ share) => (typeof share === "number" ? `${Math.round(100 * share)}%` : "–");
  const row = (/** @type {Player} */ player) => {
    const phases = ["placing", "moving", "flying"].map((phase) => percent(player.phases[phase]?.accuracy));
    const cells = [`${player.score}/${player.games}`, player.wins_thrown_away, player.draws_thrown_away, ...phases];
    return html("tr", {}, html("th", { scope: "row" }, player.name), ...cells.map((cell) => html("td", {}, String(cell))));
  };
  part("players-rows").replaceChildren(...players.map(row));
}
