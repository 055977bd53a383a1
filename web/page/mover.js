// From clicks and typed text to moves in the open document.

/** @import {Analysis, Move} from "./api.js" */
/** @import {App} from "./app.js" */
import { ask } from "./api.js";
import { Choice, after } from "./choice.js";
import { input, tell } from "./dom.js";

export class Mover {
  /** @type {Choice | null} None while the position is on its way. */
  #choice = null;
  /** @type {Choice | null} A move that was begun before the same position was asked for again. */
  #begun = null;
  /** @type {[string | null, string | undefined][]} Those that came before the position did. */
  #clicks = [];

  /** @param {App} app */
  constructor(app) {
    this.app = app;
  }

  /** Drops what was meant for another position. */
  reset() {
    this.#clicks = [];
    this.#choice = this.#begun = null;
  }

  wait() {
    this.#begun = this.#choice ?? this.#begun;
    this.#choice = null;
    this.app.board.hint(null);
    this.app.board.onChoose = (point, from) => this.#choose(point, from);
  }

  /** @param {Analysis} analysis of the position to move in */
  offer(analysis) {
    const { view } = this.app;
    const moves = view.refusal?.(analysis) ? [] : analysis.moves;
    this.#choice = new Choice(analysis, moves, this.#choice ?? this.#begun);
    this.#draw();
    const clicks = this.#clicks.splice(0);
    for (const [point, from] of clicks) this.#choose(point, from);
  }

  /**
   * Shows a move at once, and adds it to the document.
   * @param {Move} move
   * @param {"push" | "replace"} how
   */
  make(move, how = "push") {
    const { app } = this;
    if (!app.analysis) return;
    app.board.draw({ setup: after(app.analysis, move), last: move });
    app.say("Waiting…");
    app.doc.here = app.doc.here.grow([move.move]);
    app.commit(how);
  }

  /** @param {Move} move the user's */
  play(move) {
    const { app } = this;
    const { analysis, view } = app;
    app.act(() => analysis && (view.accept?.(move, analysis) ?? true) && this.make(move));
  }

  /**
   * @param {string} text a move as it was typed
   * @param {AbortSignal} signal
   */
  async playTyped(text, signal) {
    const { doc, game, analysis, view } = this.app;
    const refusal = analysis ? view.refusal?.(analysis) : "the position is still on its way";
    if (!analysis || refusal) return tell("notice", refusal);
    const query = doc.query();
    const moves = `${query.moves} ${text.replace(/\s/g, "")}`;
    const { played } = await ask(game, "analysis", { ...query, moves, values: false }, signal);
    const move = this.app.analysis?.moves.find(({ move }) => move === played[doc.here.ply]);
    input("typed-move").value = "";
    if (move) this.play(move);
  }

  /**
   * @param {string | null} point
   * @param {string} [from]
   */
  #choose(point, from) {
    const { view } = this.app;
    const choice = this.#choice;
    if (!choice) {
      // Against the computer, the next position is not the one that the user aimed at.
      if (view.labelled) this.#clicks.push([point, from]);
      return;
    }
    const move = choice.choose(point, from);
    tell("notice", (point && view.refusal?.(choice.analysis)) || choice.remark);
    this.#draw();
    if (move) this.play(move);
  }

  #draw() {
    const { board, view } = this.app;
    if (this.#choice) board.draw(this.#choice.scene(view.labelled, (from, to) => board.joins(from, to)));
  }
}
