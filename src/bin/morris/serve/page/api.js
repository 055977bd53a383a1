// The server's answers, which docs/api.md describes. The page knows no rules of the game.

/**
 * @typedef {"white" | "black"} Side
 * @typedef {"win" | "draw" | "loss" | "unknown"} Outcome
 * @typedef {{value: Outcome, plies: number | null}} Value
 * @typedef {{from: string | null, to: string, captures: string[]}} Path
 * @typedef {Value & Path & {move: string, replies: {total: number, mistakes: number} | null}} Move
 * @typedef {{men: Record<Side, string[]>, hands: Record<Side, number>, side: Side}} Setup
 * @typedef {Value & Setup & {position: string, first: string, played: string[], last: Path | null,
 *   ending: {text: string, winner: Side | null} | null, moves: Move[], build: string | null}} Analysis
 * @typedef {{variant: string, points: {name: string, x: number, y: number}[],
 *   lines: [string, string][], men: Record<Side, number>, build: string}} Layout
 * @typedef {Value & {move: string | null, score: number, depth: number, pv: string[]}} Search
 * @typedef {{number: number, side: Side, move: string, before: Outcome, before_plies: number | null,
 *   after: Outcome, after_plies: number | null, mistake: boolean, better: string[],
 *   comment: string | null}} Ply
 * @typedef {{game: number, games: string[], variant: string, position: string, plies: Ply[],
 *   comment: string | null, error: string | null, record: string}} Review
 * @typedef {{subspace: string, mover: number, other: number, wins: number, holds: boolean,
 *   distances: number[]}} DrillSet
 * @typedef {{board: Layout, analysis: Analysis, search: Search, review: Review,
 *   drills: {subspaces: DrillSet[]}, drill: Value & {position: string}}} Answers
 * @typedef {Record<string, string | number>} Query
 */

/**
 * @param {string} address
 * @param {RequestInit} options
 */
async function request(address, options) {
  const response = await fetch(address, options).catch((error) => {
    throw options.signal?.aborted ? error : new Error("the server does not answer; is `morris serve` running?");
  });
  if (response.ok) return response;
  const failure = await response.json().catch(() => ({ error: response.statusText }));
  throw new Error(failure.error);
}

/**
 * @param {string} variant
 * @param {string} topic
 * @param {Query} query
 */
function address(variant, topic, query) {
  const pairs = Object.entries(query).map(([key, value]) => [key, String(value)]);
  return `api/${encodeURIComponent(variant)}/${topic}?${new URLSearchParams(pairs)}`;
}

/** @returns {Promise<{variants: string[], levels: number}>} */
export async function overview() {
  return (await request("api", {})).json();
}

/**
 * @template {keyof Answers} K
 * @param {string} variant
 * @param {K} topic
 * @param {Query} query
 * @param {RequestInit} options
 * @returns {Promise<Answers[K]>}
 */
export async function ask(variant, topic, query = {}, options = {}) {
  const answer = await (await request(address(variant, topic, query), options)).json();
  options.signal?.throwIfAborted();
  return answer;
}

/**
 * @param {string} variant
 * @param {"record" | "svg"} topic
 * @param {Query} query
 */
export async function askText(variant, topic, query) {
  return (await request(address(variant, topic, query), {})).text();
}

export function newSeed() {
  return Math.floor(Math.random() * 2 ** 32);
}
