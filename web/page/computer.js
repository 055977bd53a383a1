// The computer's moves and hints, for games and drills.

/** @import {Analysis, Game, Query} from "./api.js" */
/** @import {App} from "./app.js" */
import { ask, pause } from "./api.js";
import { Failure } from "./failure.js";
import { showBoard } from "./frame.js";

/** @typedef {{level: string, standIn: string}} Player Without tables, `standIn` plays for "perfect". */

/** The least time before a reply, so that the user sees their own move first. */
const PAUSE_MS = 250;
/** How long a tab that only follows a game leaves the reply to the tab where it is played. */
const FOLLOWER_MS = 4000;

/**
 * A move, and the level that made it. From tables with which it may fail to finish a win, the level
 * "perfect" is called "safe".
 * @param {Game} game
 * @param {Query} query
 * @param {Player} player
 * @param {AbortSignal} signal
 * @returns {Promise<{move: string | null, level: string}>}
 */
async function choose(game, query, { level, standIn }, signal) {
  try {
    const found = await ask(game, "search", { ...query, level }, signal);
    return { move: found.move, level: "perfect" in found && !found.perfect ? "safe" : level };
  } catch (error) {
    const lacksTables = error instanceof Failure && error.status === 404 && level === "perfect";
    if (lacksTables) return choose(game, query, { level: standIn, standIn }, signal);
    throw error;
  }
}

/**
 * The computer's move in the position on the board, for a drawing.
 * @param {App} app
 * @param {Analysis} analysis
 * @param {Player} player
 */
export function reply(app, analysis, player) {
  const { game, doc, visit, isFollowing } = app;
  const query = { ...doc.query(), seed: visit.seed };
  return app.requests.want(["reply", game, query, player], async (signal) => {
    const waited = pause(isFollowing ? FOLLOWER_MS : PAUSE_MS, signal);
    const [{ move, level }] = await Promise.all([choose(game, query, player, signal), waited]);
    if (!move || !analysis.moves.some((legal) => legal.move === move)) {
      throw new Error("the computer's answer is no legal move");
    }
    return { move, level };
  });
}

/**
 * Marks a best move on the board, and names it.
 * @param {App} app
 * @param {AbortSignal} signal
 * @returns whether there was one to give
 */
export async function hint(app, signal) {
  const { analysis, visit } = app;
  const refusal = analysis ? app.view.refusal?.(analysis) : "the position is still on its way";
  app.notify(refusal);
  if (!analysis || refusal) return false;
  const found = await ask(app.game, "search", app.doc.query(), signal);
  if (app.visit !== visit) return false;
  visit.hint = analysis.moves.find(({ move }) => move === found.move);
  app.notify(`hint: ${found.move}${found.value === "unknown" ? ", by the engine's estimate" : ""}`);
  showBoard();
  return true;
}
