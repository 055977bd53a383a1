// The board in the open document: what it shows, and how clicks and typed text become moves.

/** @import {Analysis, Move} from "./api.js" */
/** @import {App, Screen} from "./app.js" */
/** @import {Scene} from "./board.js" */
/** @import {Editor} from "./editor.js" */
import { ask } from "./api.js";
import { Board } from "./board.js";
import { Choice, after } from "./choice.js";
import { input, part } from "./dom.js";

export class Mover {
  #board = new Board((point, from) => this.#touch(point, from));
  /** @type {{point: string | null, from?: string, jumps: number}[]} Those that came before the position did. */
  #clicks = [];

  /**
   * @param {App} app
   * @param {Editor} editor
   */
  constructor(app, editor) {
    this.app = app;
    this.editor = editor;
    part("typed").onsubmit = (event) => {
      event.preventDefault();
      app.act((signal) => this.#playTyped(input("typed-move").value, signal));
    };
  }

  /** @param {Move} move the user's, in the position on the board */
  play(move) {
    const { analysis, view } = this.app;
    if (analysis && (view.accept?.(move, analysis) ?? true)) this.app.play(move.move);
  }

  /**
   * @param {string} text a move as it was typed
   * @param {AbortSignal} signal
   */
  async #playTyped(text, signal) {
    const { app } = this;
    const { doc, analysis, visit } = app;
    const refusal = analysis ? app.view.refusal?.(analysis) : "the position is still on its way";
    if (refusal) return app.notify(refusal);
    const query = doc.query();
    const moves = `${query.moves} ${text.replace(/\s/g, "")}`;
    const { played } = await ask(app.game, "analysis", { ...query, moves, values: false }, signal);
    const move = app.analysis?.moves.find(({ move }) => move === played[doc.here.ply]);
    input("typed-move").value = "";
    if (move && app.visit === visit) this.play(move);
  }

  /** @param {Analysis} analysis */
  #choice(analysis) {
    const { view, visit } = this.app;
    return new Choice(analysis, view.refusal?.(analysis) ? [] : analysis.moves, visit.steps);
  }

  /**
   * @param {string | null} point
   * @param {string} [from]
   */
  #touch(point, from) {
    const { app } = this;
    app.act(() => {
      const { analysis, view, jumps } = app;
      if (app.doc.view === "edit") return this.editor.touch(point);
      // Against the computer, the next position is not the one that the user aimed at.
      if (!analysis) return view.labelled && this.#clicks.push({ point, from, jumps });
      const choice = this.#choice(analysis);
      const move = choice.choose(point, from);
      app.notify((point && view.refusal?.(analysis)) || choice.remark);
      return move && this.play(move);
    });
  }

  /** @param {Screen} screen */
  due({ analysis, hasFailed }) {
    const [click] = this.#clicks;
    if (!click || !(analysis || hasFailed)) return undefined;
    return () => {
      this.#clicks.shift();
      if (analysis && click.jumps === this.app.jumps) this.#touch(click.point, click.from);
      else this.app.update();
    };
  }

  /** @param {Screen} screen */
  draw(screen) {
    this.#board.build(this.app.layout);
    this.#board.draw(this.#scene(screen));
  }

  /**
   * @param {Screen} screen
   * @returns {Scene}
   */
  #scene(screen) {
    const { app } = this;
    const { doc, view, analysis } = screen;
    if (doc.view === "edit") return this.editor.scene();
    if (analysis) {
      const scene = this.#choice(analysis).scene(view.labelled, (from, to) => this.#board.joins(from, to));
      return { ...scene, hint: app.visit.hint, marked: view.aside?.(screen)?.points };
    }
    // A move shows at once, as the position before it says what it does.
    const before = doc.here.parent && app.known(doc.here.parent);
    const last = before?.moves.find(({ move }) => move === doc.here.move);
    return before && last ? { setup: after(before, last), last } : { setup: null };
  }
}
