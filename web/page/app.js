// The open document, and the one way from a change of it to the screen:
//
//   an action changes the document -> `update` draws every part -> whatever is then due is done
//
// An answer that arrives calls `update` too. A part's `draw` changes nothing but its own elements.

/** @import {Analysis, Answers, Game, Layout, Move, Query} from "./api.js" */
/** @import {Steps} from "./choice.js" */
/** @import {Doc, ViewName} from "./doc.js" */
/** @import {Question} from "./messages.js" */
/** @import {Node} from "./tree.js" */
import * as address from "./address.js";
import { ask, newSeed } from "./api.js";
import { site } from "./backend.js";
import { keepFocus } from "./dom.js";
import { Messages } from "./messages.js";
import { Requests } from "./requests.js";
import * as store from "./store.js";
import { rulesInWords } from "./words.js";

/**
 * All that is known of the position on the board.
 * @typedef {object} Screen
 * @property {Doc} doc
 * @property {View} view
 * @property {Analysis | null} analysis with values if they are wanted and have come, or else without
 * @property {Analysis | null} valued the same, only if it has values
 * @property {boolean} hasFailed whether something that is wanted of it did not come
 *
 * What the user is doing in the position on the board. It is dropped with that position.
 * @typedef {object} Visit
 * @property {string} key
 * @property {number} seed for the computer's move
 * @property {Steps} steps of a move that is being chosen
 * @property {Move} [hint]
 * @property {Move} [tried] a move that a drill has refused
 *
 * @typedef {(() => void) | undefined} Due
 * @typedef {object} Part
 * @property {(screen: Screen) => void} draw
 * @property {(screen: Screen) => Due} [due] what has to happen next without the user
 *
 * Words by the board, with the points that they are about, and something to do next.
 * @typedef {{text: string, points?: string[], offer?: {label: string, take: () => void}}} Aside
 * @typedef {{text: string, isOver?: boolean}} Status
 *
 * A view is drawn only while it is open.
 * @typedef {Part & ViewRules} View
 * @typedef {object} ViewRules
 * @property {boolean} labelled whether it shows values, and lets any line be played and edited
 * @property {boolean} [needsValues] whether it needs them without showing them
 * @property {(game: Game) => Doc} blank
 * @property {(screen: Screen) => Status | undefined} [status] in place of the position's standing
 * @property {(screen: Screen) => Aside | undefined} [aside]
 * @property {(node: Node) => string} [markOf] for a move that has no mark of its own
 * @property {(analysis: Analysis) => string | null} [refusal] why the user may not move here
 * @property {(move: Move, analysis: Analysis) => boolean} [accept] whether a chosen move is played
 */

/** Values that take longer than this are not waited for before moves can be made. */
const VALUES_MS = 300;

export class App {
  views = /** @type {Record<ViewName, View>} */ ({});
  /** @type {Part[]} */
  parts = [];
  requests = new Requests(() => this.update());
  #messages = new Messages(this);
  /** @type {Screen | null} As it was drawn last. */
  #screen = null;
  /** @type {Visit | null} */
  #visit = null;
  /** Counts the times that the board has gone to a position other than by a move. */
  jumps = 0;
  /** Whether another tab made the last change. */
  isFollowing = false;
  /** @type {AbortController | null} That of the action that is under way. */
  #action = null;
  /** @type {Map<string, Layout>} */
  #layouts = new Map();
  /** The first document only stands in until one is opened, and is never kept. */
  #hasOpened = false;

  /**
   * @param {Doc} doc
   * @param {Layout} layout
   */
  constructor(doc, layout) {
    this.doc = doc;
    this.layout = layout;
  }

  get view() {
    return this.views[this.doc.view];
  }

  /** The open document's variant and rules, without its moves. */
  get game() {
    return { variant: this.doc.variant, rules: this.doc.rules };
  }

  /** That of the position on the board, unless it is still on its way. */
  get analysis() {
    return this.#screen?.analysis ?? null;
  }

  /** @returns {Visit} */
  get visit() {
    const key = JSON.stringify([this.doc.id, this.doc.query()]);
    if (this.#visit?.key !== key) this.#visit = { key, seed: newSeed(), steps: { from: null, to: null, taken: [] } };
    return this.#visit;
  }

  /**
   * Does what the user asked for, in place of whatever they asked for before. Whatever has failed is
   * tried again.
   * @param {(signal: AbortSignal) => unknown} action
   */
  async act(action) {
    this.#action?.abort();
    const controller = new AbortController();
    this.#action = controller;
    this.#messages.clear();
    this.requests.retry();
    try {
      const work = action(controller.signal);
      this.update();
      await work;
    } catch (error) {
      if (!controller.signal.aborted) this.#messages.complain(error, () => this.act(action));
    }
    if (this.#action === controller) this.#action = null;
    this.update();
  }

  /** @param {string | null | undefined} text shown until the user's next action */
  notify(text) {
    this.#messages.notice = text ?? null;
  }

  /** @param {string} fault of something that was done all the same */
  warn(fault) {
    this.#messages.complain(fault);
  }

  /** @param {Question} question */
  confirm(question) {
    this.#messages.question = question;
  }

  /**
   * An answer about the open game, for a drawing.
   * @template {keyof Answers} K
   * @param {K} topic
   * @param {Query} query
   * @param {number} delay
   */
  want(topic, query, delay = 0) {
    const { game } = this;
    return this.requests.want([topic, game, query], (signal) => ask(game, topic, query, signal), delay);
  }

  /**
   * The analysis after a move of the open document, if it happens to be here.
   * @param {Node} node
   */
  known(node) {
    const peek = (/** @type {boolean} */ values) =>
      this.requests.peek(["analysis", this.game, { ...this.doc.query(node), values }]).value;
    return /** @type {Analysis | undefined} */ (peek(true) ?? peek(false));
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
    doc.words = rulesInWords(layout);
    // So named, the start follows a change in the number of men.
    if (doc.position === layout.start) doc.position = "start";
    this.layout = layout;
    this.doc = doc;
    this.#hasOpened = true;
    this.go(doc.here, how);
  }

  /**
   * Shows the position after a move of the open document.
   * @param {Node} node
   * @param {"push" | "replace"} how
   */
  go(node, how = "push") {
    this.doc.here = node;
    this.jumps += 1;
    this.#keep(how);
  }

  /**
   * Keeps a change of the open document, and shows it.
   * @param {"push" | "replace"} how
   */
  commit(how = "push") {
    this.doc.changed = Math.max(Date.now(), this.doc.changed + 1);
    this.#keep(how);
  }

  /**
   * Adds a move in the position on the board.
   * @param {string} move
   * @param {"push" | "replace"} how
   */
  play(move, how = "push") {
    this.doc.play(move);
    this.commit(how);
  }

  /** @param {"push" | "replace"} how */
  #keep(how) {
    this.isFollowing = false;
    address.write(this.doc, this.layout, how, store.save(this.doc));
    this.update();
  }

  /** Takes in what another tab has done to the open document. */
  follow() {
    const stored = store.load(this.doc.id);
    if (stored && stored.changed > this.doc.changed) {
      const { here } = this.doc;
      if (here.children.length > 0 || this.view.labelled) stored.here = stored.root.follow(here.path);
      this.doc = stored;
      this.isFollowing = true;
      this.jumps += 1;
      this.#messages.clear();
      address.write(stored, this.layout, "replace", true);
    }
    this.update();
  }

  tablesChanged() {
    this.#layouts.clear();
    this.requests.refresh();
    this.update();
  }

  /** Draws the page, and does what is due. */
  update() {
    if (!this.#hasOpened) return this.#messages.draw(this.#action !== null);
    this.requests.begin();
    const screen = this.#look();
    this.#screen = screen;
    const parts = [screen.view, ...this.parts];
    keepFocus(() => parts.forEach((part) => part.draw(screen)));
    const [due] = parts.flatMap((part) => part.due?.(screen) ?? []);
    this.requests.settle();
    this.#messages.draw(this.#action !== null || this.requests.isBusy);
    due?.();
  }

  /** @returns {Screen} */
  #look() {
    const { doc, view } = this;
    const query = doc.query();
    const wantsValues = view.labelled || view.needsValues === true;
    // A static site answers one question at a time, and may have tables to fetch for the values.
    const isPlainFirst = !wantsValues || site !== null;
    const plain = () => this.want("analysis", { ...query, values: false }, isPlainFirst ? 0 : VALUES_MS);
    if (isPlainFirst) plain();
    const valued = wantsValues ? this.want("analysis", { ...query, values: true }) : {};
    const best = valued.value ? valued : plain();
    const hasFailed = Boolean(valued.error ?? best.error);
    return { doc, view, analysis: best.value ?? null, valued: valued.value ?? null, hasFailed };
  }
}
