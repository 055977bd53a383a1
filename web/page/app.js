// The open document, and the one way from a change of it to the screen.

/** @import {Analysis, Game, Layout, Move} from "./api.js" */
/** @import {Doc, ViewName} from "./doc.js" */
/** @import {Node} from "./tree.js" */
import { Latest, calm } from "./activity.js";
import * as address from "./address.js";
import { ask } from "./api.js";
import { site } from "./backend.js";
import { Board } from "./board.js";
import { Mover } from "./mover.js";
import { button, keepFocus, part, tell } from "./dom.js";
import * as store from "./store.js";
import { standing } from "./words.js";

/**
 * @typedef {object} View
 * @property {boolean} labelled whether it shows values, and lets any line be played and edited
 * @property {boolean} [needsValues] whether it needs them without showing them
 * @property {(game: Game) => Doc} blank
 * @property {(analysis: Analysis) => string | null} [refusal] why the user may not move here
 * @property {(move: Move, analysis: Analysis) => boolean} [accept] whether a chosen move is played
 * @property {(analysis: Analysis, signal: AbortSignal) => unknown} [show] after a position is drawn
 *
 * A part of the page that follows the open document.
 * @typedef {object} Panel
 * @property {() => void} [opened] when another document is opened
 * @property {() => void} [changed] at once, after any change
 * @property {(analysis: Analysis, signal: AbortSignal) => unknown} [show] when the position is known
 */

const MOST_ANALYSES = 300;

export class App {
  board = new Board();
  mover = new Mover(this);
  views = /** @type {Record<ViewName, View>} */ ({});
  /** @type {Panel[]} */
  panels = [];
  /** @type {Analysis | null} Of the position on the board, unless it is still on its way. */
  analysis = null;
  /** Counts the times that the tables have changed. */
  generation = 0;
  /** Whether another tab made the last change. */
  isFollowing = false;
  #action = new Latest();
  #drawing = new Latest();
  /** @type {Map<string, Layout>} */
  #layouts = new Map();
  /** @type {Map<string, Analysis>} */
  #analyses = new Map();

  /**
   * @param {Doc} doc
   * @param {Layout} layout
   */
  constructor(doc, layout) {
    this.doc = doc;
    this.layout = layout;
    this.board.build(layout);
  }

  get view() {
    return this.views[this.doc.view];
  }

  /** The open document's variant and rules, without its moves. */
  get game() {
    return { variant: this.doc.variant, rules: this.doc.rules };
  }

  /**
   * Does what the user asked for, in place of whatever they asked for before.
   * @param {(signal: AbortSignal) => unknown} action
   */
  act(action) {
    calm();
    tell("notice", null);
    return this.#action.run(action);
  }

  /**
   * @param {Game} game
   * @param {AbortSignal} signal
   */
  async layoutOf(game, signal) {
    const key = JSON.stringify([game.variant, game.rules]);
    const layout = this.#layouts.get(key) ?? (await ask(game, "board", {}, signal));
    this.#layouts.set(key, layout);
    return layout;
  }

  /**
   * @param {Doc} doc
   * @param {AbortSignal} signal
   * @param {"push" | "replace"} how
   */
  async open(doc, signal, how = "push") {
    const layout = await this.layoutOf(doc, signal);
    signal.throwIfAborted();
    if (layout.variant !== this.layout.variant) this.board.build(layout);
    this.layout = layout;
    this.doc = doc;
    keepFocus(() => {
      for (const name of Object.keys(this.views)) part(name).hidden = name !== doc.view;
      for (const name of ["explore", "play", "review", "practise"]) {
        button(`tab-${name}`).ariaCurrent = String(name === (doc.view === "edit" ? "explore" : doc.view));
      }
      for (const panel of this.panels) panel.opened?.();
    });
    this.go(doc.here, how);
  }

  /**
   * Shows the position after a move of the open document.
   * @param {Node} node
   * @param {"push" | "replace"} how
   */
  go(node, how = "push") {
    this.doc.here = node;
    this.isFollowing = false;
    this.mover.reset();
    this.#keep(how);
    this.redraw();
  }

  /** Keeps a change of the open document that leaves the board as it is. */
  save() {
    this.doc.changed = Date.now();
    this.#keep("replace");
    for (const panel of this.panels) panel.changed?.();
  }

  /**
   * Keeps a change of the open document, and shows it.
   * @param {"push" | "replace"} how
   */
  commit(how = "push") {
    this.doc.changed = Date.now();
    this.go(this.doc.here, how);
  }

  /** @param {"push" | "replace"} how */
  #keep(how) {
    address.write(this.doc, this.layout, how, store.save(this.doc));
  }

  /** Takes in what another tab has done to the open document. */
  follow() {
    const stored = store.load(this.doc.id);
    if (!stored || stored.changed <= this.doc.changed) return;
    const { here } = this.doc;
    if (here.children.length > 0 || this.view.labelled) stored.here = stored.root.follow(here.path);
    this.doc = stored;
    this.isFollowing = true;
    this.mover.reset();
    address.write(stored, this.layout, "replace", true);
    this.redraw();
  }

  tablesChanged() {
    this.#analyses.clear();
    this.generation += 1;
    if (this.view.labelled || this.view.needsValues) this.redraw();
  }

  redraw() {
    this.#drawing.run(async (signal) => {
      const { view } = this;
      const wantsValues = view.labelled || view.needsValues === true;
      this.analysis = null;
      this.mover.wait();
      keepFocus(() => this.panels.forEach((panel) => panel.changed?.()));
      // A static site may have tables to fetch first, and the board need not wait for them.
      if (site && view.labelled) this.#present(await this.#analyse(false, signal), false);
      const analysis = await this.#analyse(wantsValues, signal);
      this.#present(analysis, true);
      if (signal.aborted) return;
      await Promise.all([view, ...this.panels].map((panel) => panel.show?.(analysis, signal)));
    });
  }

  /**
   * @param {boolean} values
   * @param {AbortSignal} signal
   */
  async #analyse(values, signal) {
    const query = { ...this.doc.query(), values };
    const key = JSON.stringify([this.game, query]);
    const analysis = (await this.#analyses.get(key)) ?? (await ask(this.game, "analysis", query, signal));
    signal.throwIfAborted();
    if (this.#analyses.size >= MOST_ANALYSES) this.#analyses.clear();
    this.#analyses.set(key, analysis);
    return analysis;
  }

  /**
   * @param {Analysis} analysis
   * @param {boolean} isFinal
   */
  #present(analysis, isFinal) {
    this.analysis = analysis;
    const words = standing(analysis, this.view.labelled);
    this.say(isFinal || analysis.ending ? words : `${words}: looking it up…`, analysis.ending !== null);
    if (this.doc.view !== "edit") this.mover.offer(analysis);
  }

  /**
   * @param {string} text
   * @param {boolean} isOver whether it tells of the game's end
   */
  say(text, isOver = false) {
    part("status").textContent = text;
    part("status").classList.toggle("over", isOver);
  }
}
