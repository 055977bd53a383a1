// A reviewed game's verdicts, in words and tables.

/** @import {PastMistake, Player, Ply, Reason, Report} from "./api.js" */
import { html, once, part } from "./dom.js";
import { SIDES, brief, capital, counted } from "./words.js";

/**
 * What is said of a mistake. `lead` stands before its reason, and marks an estimate as one.
 * @typedef {{better: string[], refutation: string[], reason: Reason | null, lead: string}} Lesson
 */

/** The most faults of a file that are spelled out. */
const MOST_FAULTS = 3;

/** @param {Ply} ply */
export const before = (ply) => ({ value: ply.before, plies: ply.before_plies });
/** @param {Ply} ply */
export const after = (ply) => ({ value: ply.after, plies: ply.after_plies });
/** @param {Ply} ply */
export const isJudged = (ply) => before(ply).value !== "unknown" && after(ply).value !== "unknown";

/** @param {Ply} ply */
export function markOf({ mistake, decisive, estimate }) {
  if (mistake) return decisive ? "??" : "?";
  return estimate?.mistake ? "?!" : "";
}

/**
 * As in "3. b1??".
 * @param {Ply} ply
 */
export const nameOf = (ply) => `${ply.number}${ply.side === "white" ? "." : "…"} ${ply.move}${markOf(ply)}`;

/**
 * @param {Ply} ply
 * @returns {Lesson | null}
 */
export function lessonOf(ply) {
  if (ply.mistake) return { ...ply, lead: "" };
  return ply.estimate?.mistake ? { ...ply.estimate, lead: "(an estimate) " } : null;
}

/**
 * The tables' verdicts and the engine's are counted apart.
 * @param {Ply[]} plies
 */
export function overall(plies) {
  const count = (/** @type {(ply: Ply) => unknown} */ isWrong) =>
    SIDES.map((side) => `${capital(side)} ${plies.filter((ply) => ply.side === side && isWrong(ply)).length}`).join(
      ", ",
    );
  const unjudged = plies.filter((ply) => !isJudged(ply)).length;
  const estimated = plies.filter((ply) => ply.estimate).length;
  const exact = count((ply) => ply.mistake);
  const sentences = [];
  if (unjudged === 0) sentences.push(`Mistakes: ${exact}`);
  else if (unjudged === plies.length) sentences.push("No move was judged by a table");
  else
    sentences.push(
      `${unjudged} of the ${counted(plies.length, "move", "moves")} were not judged by a table. Mistakes in the rest: ${exact}`,
    );
  const guessed = count((ply) => ply.estimate?.mistake);
  if (estimated)
    sentences.push(`Mistakes by the engine's estimate of ${counted(estimated, "move", "moves")}: ${guessed}`);
  const decisive = plies.find((ply) => ply.decisive);
  return `${sentences.join(". ")}.${decisive ? ` The game was decided by ${nameOf(decisive)}` : ""}`;
}

/**
 * @param {Ply} ply
 * @param {Lesson} lesson
 * @param {Record<"move" | "refutation" | "better", () => void>} visit
 */
export function mistake(ply, { better, refutation, reason }, visit) {
  const change = ply.mistake ? ` ${brief(before(ply))} → ${brief(after(ply))}` : " seems a mistake";
  const head = [html("b", {}, nameOf(ply)), ` ${capital(ply.side)}:${change} `];
  if (ply.decisive) head.push(html("strong", { className: "chip loss" }, "Decided the game"));
  if (!ply.mistake) head.push(html("strong", { className: "chip draw" }, "Estimate"));
  const line = (/** @type {"refutation" | "better"} */ kind, /** @type {string[]} */ moves) =>
    moves.length
      ? [html("button", { className: "line", onclick: visit[kind] }, `${capital(kind)}: ${moves.join(" ")}`)]
      : [];
  const why = html("span", { className: "why" }, reason?.text ?? "");
  return html(
    "li",
    {},
    html("button", { onclick: visit.move }, ...head, why),
    ...line("refutation", refutation),
    ...line("better", better),
  );
}

/**
 * Which games and moves a report covers.
 * @param {Report} report
 * @param {boolean} isOfFile
 */
export function caption({ games, players, faults }, isOfFile) {
  const sentences = [isOfFile ? `All ${games} games of the file` : "This game"];
  const unjudged = players.reduce((sum, { moves, judged }) => sum + moves - judged, 0);
  if (unjudged) sentences.push(`Left out, as no table judges them: ${counted(unjudged, "move", "moves")}`);
  if (faults.length) {
    const more = faults.length > MOST_FAULTS ? [`and ${faults.length - MOST_FAULTS} more`] : [];
    sentences.push(`Counted only up to a fault: ${[...faults.slice(0, MOST_FAULTS), ...more].join("; ")}`);
  }
  return sentences.join(". ");
}

/**
 * @param {Report | undefined} report
 * @param {(mistakes: PastMistake[]) => void} retry
 */
export function listPlayers(report, retry) {
  const percent = (/** @type {number | null | undefined} */ share) =>
    typeof share === "number" ? `${Math.round(100 * share)}%` : "–";
  const row = (/** @type {Player} */ player) => {
    const { placing, moving, flying } = player.phases;
    const phases = [placing, moving, flying].map((phase) => percent(phase?.accuracy));
    const cells = [`${player.score}/${player.games}`, player.wins_thrown_away, player.draws_thrown_away, ...phases];
    return html(
      "tr",
      {},
      html("th", { scope: "row" }, player.name),
      ...cells.map((cell) => html("td", {}, String(cell))),
    );
  };
  const retryButton = (/** @type {Player} */ { name }) => {
    const mistakes = report?.mistakes.filter(({ player }) => player === name) ?? [];
    const label = `Retry ${name === "You" ? "your" : `${name}'s`} mistakes`;
    return mistakes.length ? html("button", { onclick: () => retry(mistakes) }, label) : [];
  };
  once(part("players"), report, () => {
    part("players-rows").replaceChildren(...(report?.players.map(row) ?? []));
    part("retries").replaceChildren(...(report?.players.flatMap(retryButton) ?? []));
  });
}
