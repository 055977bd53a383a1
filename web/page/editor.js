/** @import {Game, Setup} from "./api.js" */
/** @import {App} from "./app.js" */
/** @import {Explore} from "./explore.js" */
import { Doc } from "./doc.js";
import { button, input, select } from "./dom.js";
import * as store from "./store.js";
import { SIDES } from "./words.js";

const PHASES = ["moving", "placing"];

/** A position that is set up by hand. Only the user changes a hand. */
export class Editor {
  labelled = false;

  /**
   * @param {App} app
   * @param {Explore} explore
   */
  constructor(app, explore) {
    this.app = app;
    this.explore = explore;
    button("explore-edit").onclick = () => app.act((signal) => this.#begin(signal));
    button("edit-done").onclick = () => app.act((signal) => this.#finish(signal));
    button("edit-cancel").onclick = () => app.act((signal) => app.open(this.#origin(), signal));
    button("edit-clear").onclick = () => this.#change((setup) => (setup.men = { white: [], black: [] }));
    select("edit-side").onchange = () => this.#change((setup) => (setup.side = select("edit-side").value === "white" ? "white" : "black"));
    for (const side of SIDES) {
      const field = input(`edit-${side}`);
      field.onchange = () => this.#change((setup) => (setup.hands[side] = Math.max(0, Math.trunc(field.valueAsNumber) || 0)));
    }
    for (const phase of PHASES) input(`phase-${phase}`).onchange = () => this.#change(() => (this.#draft.phase = phase));
  }

  /** @param {Game} game */
  blank(game) {
    return new Doc("edit", game);
  }

  get #draft() {
    /** @type {Setup} */
    const setup = { men: { white: [], black: [] }, hands: { ...this.app.layout.men }, side: "white" };
    return (this.app.doc.details.draft ??= { setup, phase: "", from: "" });
  }

  /** The draft as it would be taken. */
  get #setup() {
    const { setup, phase } = this.#draft;
    return phase === "moving" ? { ...setup, hands: { white: 0, black: 0 } } : setup;
  }

  /** The document that the editor was opened from. */
  #origin() {
    return store.load(this.#draft.from) ?? this.explore.blank(this.app.game);
  }

  /** @param {AbortSignal} signal */
  async #begin(signal) {
    const { analysis, doc, game } = this.app;
    if (!analysis) return;
    const { men, hands, side } = structuredClone(analysis);
    // An empty board does not show which phase the user has in mind.
    const isEmpty = men.white.length + men.black.length === 0;
    const phase = isEmpty ? "" : hands.white + hands.black > 0 ? "placing" : "moving";
    const draft = { setup: { men, hands, side }, phase, from: doc.id };
    await this.app.open(new Doc("edit", { ...game, position: analysis.position }, { draft }), signal);
    input("tool-white").focus({ preventScroll: true });
  }

  /** @param {AbortSignal} signal */
  async #finish(signal) {
    const { app } = this;
    const { men, hands, side } = this.#setup;
    const board = app.layout.points.map(({ name }) => SIDES.find((side) => men[side].includes(name))?.charAt(0) ?? ".");
    const position = [board.join(""), side.charAt(0), hands.white, hands.black].join(" ");
    if (position === app.doc.position.replaceAll("/", "").toLowerCase()) await app.open(this.#origin(), signal);
    else if (this.#draft.phase) await this.explore.load(position, signal);
    else {
      input("phase-moving").focus();
      throw new Error("choose the phase: are all men placed, or are some still in hand?");
    }
    button("explore-edit").focus({ preventScroll: true });
  }

  /** @param {(setup: Setup) => unknown} change */
  #change(change) {
    change(this.#draft.setup);
    this.app.save();
    this.show();
  }

  /** @param {string | null} point */
  #touch(point) {
    this.#change(({ men }) => {
      for (const side of SIDES) {
        const places = point && input(`tool-${side}`).checked && !men[side].includes(point);
        men[side] = places ? [...men[side], point] : men[side].filter((man) => man !== point);
      }
    });
  }

  show() {
    const { app } = this;
    const setup = this.#setup;
    for (const phase of PHASES) input(`phase-${phase}`).checked = phase === this.#draft.phase;
    for (const side of SIDES) {
      Object.assign(input(`edit-${side}`), { value: setup.hands[side], readOnly: this.#draft.phase === "moving" });
    }
    select("edit-side").value = setup.side;
    app.say("Editing the position");
    app.board.onChoose = (point) => this.#touch(point);
    app.board.draw({ setup, open: app.layout.points.map(({ name }) => name) });
  }
}
