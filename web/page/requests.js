// The answers that the screen is drawn from. Each is kept under its whole question, so none can stand
// for another position.
//
// Drawing only says what it wants. Afterwards `settle` starts what is missing, and stops what nobody
// wants any more.

import { pause } from "./api.js";

/**
 * @template T
 * @typedef {{value?: T, error?: Error}} Answer It has neither while it is on its way.
 */
/** @typedef {(signal: AbortSignal) => Promise<unknown>} Work */
/** @typedef {Answer<unknown> & {running?: AbortController, isStale?: boolean}} Entry */

const MOST_KEPT = 300;

export class Requests {
  /** @type {Map<string, Entry>} */
  #entries = new Map();
  /** @type {Map<string, Work>} Those of the last drawing. */
  #wanted = new Map();
  #onAnswer;

  /** @param {() => void} onAnswer */
  constructor(onAnswer) {
    this.#onAnswer = onAnswer;
  }

  /** Begins a drawing. */
  begin() {
    this.#wanted.clear();
  }

  /**
   * @template T
   * @param {unknown[]} question all that the answer depends on
   * @param {(signal: AbortSignal) => Promise<T>} work
   * @param {number} delay in milliseconds, for an answer that may not be wanted for that long
   * @returns {Answer<T>}
   */
  want(question, work, delay = 0) {
    const later = (/** @type {AbortSignal} */ signal) => pause(delay, signal).then(() => work(signal));
    this.#wanted.set(JSON.stringify(question), delay ? later : work);
    return /** @type {Answer<T>} */ (this.peek(question));
  }

  /**
   * An answer that happens to be here.
   * @param {unknown[]} question
   * @returns {Answer<unknown>}
   */
  peek(question) {
    return this.#entries.get(JSON.stringify(question)) ?? {};
  }

  /** Ends a drawing. */
  settle() {
    for (const [key, entry] of this.#entries) {
      const isUseless = entry.running || entry.error || this.#entries.size > MOST_KEPT;
      if (this.#wanted.has(key) || !isUseless) continue;
      entry.running?.abort();
      this.#entries.delete(key);
    }
    for (const [key, work] of this.#wanted) {
      const entry = this.#entries.get(key) ?? { isStale: true };
      this.#entries.set(key, entry);
      if (entry.isStale && !entry.running) this.#start(entry, work);
    }
  }

  /**
   * @param {Entry} entry
   * @param {Work} work
   */
  async #start(entry, work) {
    entry.running = new AbortController();
    const { signal } = entry.running;
    entry.isStale = false;
    delete entry.error;
    try {
      entry.value = await work(signal);
    } catch (error) {
      entry.error = error instanceof Error ? error : new Error(String(error));
    }
    delete entry.running;
    if (!signal.aborted) this.#onAnswer();
  }

  get isBusy() {
    return [...this.#entries.values()].some((entry) => entry.running);
  }

  /** Why something that is wanted has not come. */
  get failure() {
    return [...this.#entries.values()].find((entry) => entry.error)?.error;
  }

  /** Has what failed asked again. */
  retry() {
    for (const [key, entry] of this.#entries) if (entry.error) this.#entries.delete(key);
  }

  /** Has everything asked again. Until then the old answers stand, as more tables only add to them. */
  refresh() {
    for (const entry of this.#entries.values()) entry.isStale = true;
  }
}
