// The computer's moves and hints, for games and drills.

/** @import {Analysis} from "./api.js" */
/** @import {App} from "./app.js" */
import { ask, newSeed, pause } from "./api.js";
import { tell } from "./dom.js";
import { Failure } from "./failure.js";

/** The least time before a reply, so that the user sees their own move first. */
const PAUSE_MS = 250;
/** How long a tab that only follows a game leaves the reply to the tab where it is played. */
const FOLLOWER_MS = 4000;

/**
 * The computer's move, and the level that made it. Without tables, `standIn` plays for "perfect".
 * From tables with which it may fail to finish a win, that level is called "safe".
 * @param {App} app
 * @param {Analysis} analysis
 * @param {{level: string, standIn: string}} player
 * @param {AbortSignal} signal
 */
export async function reply(app, analysis, { level, standIn }, signal) {
  const waited = pause(app.isFollowing ? FOLLOWER_MS : PAUSE_MS);
  const query = { ...app.doc.query(), seed: newSeed() };
  const choose = async (/** @type {string} */ level) => ({ level, found: await ask(app.game, "search", { ...query, level }, signal) });
  const lacksTables = (/** @type {unknown} */ error) => error instanceof Failure && error.status === 404 && level === "perfect";
  const chosen = await choose(level)
    .catch((error) => (lacksTables(error) ? choose(standIn) : Promise.reject(error)))
    .catch((error) => {
      if (!signal.aborted) app.say("The computer could not move");
      throw error;
    });
  await waited;
  signal.throwIfAborted();
  const move = analysis.moves.find(({ move }) => move === chosen.found.move);
  if (!move) throw new Failure("the computer's answer is no legal move", 0);
  return { move, level: chosen.found.perfect === false ? "safe" : chosen.level };
}

/**
 * Marks a best move on the board, and names it.
 * @param {App} app
 * @param {AbortSignal} signal
 * @returns whether there was one to give
 */
export async function hint(app, signal) {
  const { analysis } = app;
  const refusal = analysis ? app.view.refusal?.(analysis) : "the position is still on its way";
  tell("notice", refusal);
  if (!analysis || refusal) return false;
  const found = await ask(app.game, "search", app.doc.query(), signal);
  app.board.hint(analysis.moves.find(({ move }) => move === found.move));
  tell("notice", `hint: ${found.move}${found.value === "unknown" ? ", by the engine's estimate" : ""}`);
  return true;
}
