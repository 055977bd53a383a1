// The questions and answers that docs/reference/api.md describes. The page knows no rules of the game.

/** @import * as Rust from "../types/answers.js" */

/**
 * The answers' types are made from Rust's, by `npm run types`.
 * @typedef {Rust.Answers} Answers
 * @typedef {Rust.Analysis} Analysis
 * @typedef {Rust.AnalysedMove} Move
 * @typedef {Rust.Board} Layout
 * @typedef {Rust.Document} Reading
 * @typedef {Rust.DocumentMove} Written
 * @typedef {Rust.Drills} Drills
 * @typedef {Rust.JudgedPly} Ply
 * @typedef {Rust.MoveParts} Path
 * @typedef {Rust.Offer} Offer
 * @typedef {Rust.PastMistake} PastMistake
 * @typedef {Rust.PlayerReport} Player
 * @typedef {Rust.Reason} Reason
 * @typedef {Rust.Report} Report
 * @typedef {Rust.RuleField} RuleField
 * @typedef {Rust.RuleSet} Built
 * @typedef {Rust.Search} Search
 * @typedef {Rust.Side} Side
 * @typedef {Rust.Status} Building
 *
 * @typedef {Pick<Analysis, "value" | "plies">} Value
 * @typedef {Pick<Analysis, "value" | "plies" | "unlimited" | "limited">} Values
 * @typedef {Pick<Analysis, "men" | "hands" | "side">} Setup
 * @typedef {Pick<Layout, "variant" | "rules">} Game
 * @typedef {Game["rules"]} Rules
 * @typedef {Omit<Reading, "error" | "warnings" | "games">} Content
 * @typedef {Record<string, string | number | boolean>} Query
 * @typedef {{body?: string, method?: string, key?: string}} Extras
 * @typedef {Extras & {variant: string, topic: string, query: [string, string][]}} Call
 */

/**
 * How much of a static site's tables this browser has, in bytes, and whether it has the page's own files.
 * `fetching` is a download that is taking a while.
 * @typedef {{kept: number, total: number, hasPage: boolean, fetching: {done: number, size: number} | null}} Progress
 *
 * @typedef {object} Site
 * @property {(listener: (progress: Progress) => void) => void} watch
 * @property {() => Promise<void>} keepAll fetches and checks every file, for use offline
 * @property {() => void} cancel ends every download
 */

import { send } from "./backend.js";
import { Failure } from "./failure.js";

/** The waits before each further try of a request. */
const WAITS_MS = [200, 800, 2000];

/**
 * @param {number} ms
 * @param {AbortSignal} [signal]
 * @returns {Promise<void>}
 */
export const pause = (ms, signal) =>
  new Promise((resolve, reject) => {
    setTimeout(resolve, ms);
    signal?.addEventListener("abort", () => reject(signal.reason));
  });

export const newSeed = () => Math.floor(Math.random() * 2 ** 32);

/**
 * Never returns once `signal` has ended, so a late answer cannot overwrite a newer one.
 * @param {Call} call
 * @param {AbortSignal} signal
 */
async function persist(call, signal) {
  for (const wait of call.method ? [] : WAITS_MS) {
    try {
      return await send(call, signal).finally(() => signal.throwIfAborted());
    } catch (error) {
      if (!(error instanceof Failure && error.mayPass)) throw error;
    }
    await pause(wait, signal);
  }
  return send(call, signal).finally(() => signal.throwIfAborted());
}

/**
 * @param {AbortSignal} signal
 * @returns {Promise<Answers["variants"]>}
 */
export async function overview(signal) {
  return JSON.parse(await persist({ variant: "", topic: "", query: [] }, signal));
}

/**
 * A request with a `method` of its own is sent only once.
 * @param {Game} game
 * @param {string} topic
 * @param {Query} parameters
 * @param {AbortSignal} signal
 * @param {Extras} extras
 */
export function askText({ variant, rules }, topic, parameters, signal, extras = {}) {
  /** @type {[string, string][]} */
  const query = [];
  for (const [name, value] of Object.entries(parameters)) query.push([name, String(value)]);
  for (const [key, value] of Object.entries(rules)) query.push(["rule", `${key}=${value}`]);
  return persist({ variant, topic, query, ...extras }, signal);
}

/**
 * @template {keyof Answers} K
 * @param {Game} game
 * @param {K} topic
 * @param {Query} parameters
 * @param {AbortSignal} signal
 * @param {Extras} extras
 * @returns {Promise<Answers[K]>}
 */
export async function ask(game, topic, parameters, signal, extras = {}) {
  return JSON.parse(await askText(game, topic, parameters, signal, extras));
}
