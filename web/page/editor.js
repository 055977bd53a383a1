/** @import {Game, Setup, Side} from "./api.js" */
/** @import {App} from "./app.js" */
/** @import {Explore} from "./explore.js" */
import { Doc } from "./doc.js";
import { button, fill, input, select } from "./dom.js";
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
    select("edit-side").onchange = () =>
      this.#change((setup) => (setup.side = select("edit-side").value === "white" ? "white" : "black"));
    for (const side of SIDES) {
      const field = input(`edit-${side}`);
      field.oninput = () => this.#change((setup) => (setup.hands[side] = this.#hand(side)));
    }
    for (const phase of PHASES)
      input(`phase-${phase}`).onchange = () => this.#change(() => (this.#draft.phase = phase));
  }

  /** @param {Game} game */
  blank(game) {
    return new Doc("edit", game);
  }

  /**
   * The hand that is typed, as far as the game has the men.
   * @param {Side} side
   */
  #hand(side) {
    const typed = Math.max(0, Math.trunc(input(`edit-${side}`).valueAsNumber) || 0);
    const most = this.app.layout.men[side];
    if (typed <= most) return typed;
    this.app.notify(`${side} has only ${most} men`);
    input(`edit-${side}`).value = String(most);
    return most;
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
    return (
      store.load(this.#draft.from) ?? store.last("explore", this.app.doc.variant) ?? this.explore.blank(this.app.game)
    );
  }

  /** @param {AbortSignal} signal */
  async #begin(signal) {
    const { analysis, doc, game } = this.app;
    if (!analysis) return this.app.notify("the position is still on its way");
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
    const first = app.doc.position === "start" ? app.layout.start : app.doc.position;
    const isUnchanged = position === first.replaceAll("/", "").toLowerCase() && this.#origin().hasRulesOf(app.doc);
    if (isUnchanged) await app.open(this.#origin(), signal);
    else if (this.#draft.phase) await this.explore.load(position, signal);
    else {
      input("phase-moving").focus();
      throw new Error("choose the phase: are all men placed, or are some still in hand?");
    }
    button("explore-edit").focus({ preventScroll: true });
  }

  /** @param {(setup: Setup) => unknown} change */
  #change(change) {
    this.app.act(() => {
      change(this.#draft.setup);
      this.app.commit("replace");
    });
  }

  /** @param {string | null} point */
  touch(point) {
    const { men } = this.#draft.setup;
    for (const side of SIDES) {
      const places = point && input(`tool-${side}`).checked && !men[side].includes(point);
      men[side] = places ? [...men[side], point] : men[side].filter((man) => man !== point);
    }
    this.app.commit("replace");
  }

  scene() {
    return { setup: this.#setup, open: this.app.layout.points.map(({ name }) => name) };
  }

  status() {
    return { text: "Editing the position" };
  }

  draw() {
    const setup = this.#setup;
    for (const phase of PHASES) input(`phase-${phase}`).checked = phase === this.#draft.phase;
    for (const side of SIDES) {
      const field = input(`edit-${side}`);
      // A field that is being emptied for another number stands for 0.
      const isEmptied = field === document.activeElement && field.value === "" && setup.hands[side] === 0;
      if (!isEmptied) fill(field, String(setup.hands[side]), this.app.doc.id);
      field.readOnly = this.#draft.phase === "moving";
    }
    select("edit-side").value = setup.side;
  }
}
