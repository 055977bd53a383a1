// The questions and answers that docs/reference/api.md describes. The page knows no rules of the game.

/**
 * @typedef {"white" | "black"} Side
 * @typedef {"win" | "draw" | "loss" | "unknown"} Outcome
 * @typedef {{value: Outcome, plies: number | null}} Value
 * @typedef {Value & {unlimited?: Value, limited: Value | null}} Values
 * @typedef {Record<string, string>} Rules
 * @typedef {{variant: string, rules: Rules}} Game
 * @typedef {{from: string | null, to: string | null, captures: string[], hand_captures?: number}} Path
 * @typedef {Values & Path & {move: string, replies: {total: number, mistakes: number} | null}} Move
 * @typedef {{men: Record<Side, string[]>, hands: Record<Side, number>, side: Side}} Setup
 * @typedef {Values & Setup & {position: string, fen: string | null, played: string[], last: Path | null,
 *   clock: number, limit: number | null, ending: {text: string, winner: Side | null} | null,
 *   banned?: {from: string, to: string, reason: string}, moves: Move[]}} Analysis
 * @typedef {{key: string, label: string, kind: "switch" | "choice" | "number" | "text",
 *   choices: [string, string][]}} RuleField
 * @typedef {Game & {title: string, house_rules: string[], usual_rules: Rules, lines: [string, string][],
 *   points: {name: string, x: number, y: number}[], men: Record<Side, number>, form: RuleField[],
 *   build: string | null, perfect: boolean}} Layout
 * @typedef {Value & {move: string | null, score: number, source: string, depth: number, pv: string[],
 *   perfect?: boolean}} Search
 * @typedef {{ply: number, move: string, mark: string, comment: string, preface: string}} Written
 * @typedef {Game & {position: string, clock: number, tags: [string, string][], result: string,
 *   comment: string, moves: Written[]}} Content
 * @typedef {Content & {error: string | null, warnings: string[], games: string[]}} Reading
 * @typedef {{number: number, side: Side, move: string, before: Outcome, before_plies: number | null,
 *   after: Outcome, after_plies: number | null,
 *   mistake: boolean, decisive: boolean, better: string[]}} Ply
 * @typedef {{judged: number, mistakes: number, accuracy: number | null}} Accuracy
 * @typedef {Accuracy & {name: string, games: number, score: number, wins_thrown_away: number,
 *   draws_thrown_away: number, phases: Record<string, Accuracy>}} Player
 * @typedef {{subspace: string, mover: number, other: number, wins: number, holds: boolean,
 *   puzzles: boolean, distances: number[]}} DrillSet
 * @typedef {{subspaces: DrillSet[], placing: string[]}} Drills
 * @typedef {{part: string, title: string, disk_bytes: number, seconds: number, refusal: string | null}} Offer
 * @typedef {{covers: string, tables: number, with_distances: number, bytes: number, pack: string | null}} Built
 * @typedef {{running: boolean, game: string, done: number, error: string | null, stamp: string}} Building
 * @typedef {{board: Layout, analysis: Analysis, search: Search, document: Reading, review: {plies: Ply[]},
 *   summary: {players: Player[]}, drills: Drills, drill: Value & {position: string},
 *   tables: {built: Built | null, offers: Offer[]}, build: Building}} Answers
 * @typedef {Record<string, string | number | boolean>} Query
 * @typedef {{body?: string, method?: string, key?: string}} Extras
 * @typedef {Extras & {variant: string, topic: string, query: [string, string][]}} Call
 */

/**
 * The tables of a static site.
 * @typedef {object} Site
 * @property {(listener: (kept: number, total: number, fetching: boolean) => void) => void} watch in bytes
 * @property {() => Promise<void>} keepAll fetches every file, for use offline
 */

import { send } from "./backend.js";
import { Failure } from "./failure.js";

/** The waits before each further try of a request. */
const WAITS_MS = [200, 800, 2000];

/** @param {number} ms */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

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
    await pause(wait);
  }
  return send(call, signal).finally(() => signal.throwIfAborted());
}

/**
 * @param {AbortSignal} signal
 * @returns {Promise<{variants: string[], levels: number}>}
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
