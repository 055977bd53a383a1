// The legal moves with their values, and the engine's estimate where there are none.

/** @import {Analysis, Move, Search, Side} from "./api.js" */
/** @import {App, Screen} from "./app.js" */
/** @import {Mover} from "./mover.js" */
import { site } from "./backend.js";
import { html, part, refill, say, tell } from "./dom.js";
import { brief, capital, overruled, verdict } from "./words.js";

const ESTIMATE_MS = 300;
const LEAD = "the tables do not decide this position. The engine's estimate:";

/** @param {Move} move */
function trap({ trap_percent, replies, value }) {
  // A side that has lost, or has no move, has no value left to lose.
  if (trap_percent === null || !replies?.total || value === "win") return html("span", {});
  const bar = html("i", {});
  bar.style.setProperty("--share", `${trap_percent}%`);
  const title = `${replies.mistakes} of ${replies.total} replies lose value`;
  return html("span", { className: "share", title }, bar, `${trap_percent}%`);
}

/**
 * @param {Search} found
 * @param {Side} side
 */
function estimate(found, side) {
  const line = `(depth ${found.depth}: ${found.pv.slice(0, 6).join(" ")})`;
  if (found.value !== "unknown") return `${verdict(found, side)} ${line}`;
  if (found.source === "unlimited") {
    const unlimited = verdict({ value: found.score > 0 ? "win" : "loss", plies: null }, side);
    return `${unlimited}, unless a draw rule draws it ${line}`;
  }
  const men = (side === "white" ? found.score : -found.score) / 100;
  return men === 0
    ? `level ${line}`
    : `${men > 0 ? "White" : "Black"} leads by ${Math.abs(men).toFixed(2)} men ${line}`;
}

/**
 * What the order of the list cannot promise.
 * @param {Analysis} analysis
 */
function doubt({ moves, limited }) {
  if (!limited && moves.some((move) => move.value === "unknown" && overruled(move))) {
    return `the move limit may draw the moves that are unknown${site ? "" : "; its tables are not built"}`;
  }
  const wins = moves.filter(({ value }) => value === "win");
  const isMixed = wins.some(({ plies }) => plies === null) && wins.some(({ plies }) => plies !== null && plies > 1);
  return isMixed ? "a win without a number may be quicker than one with" : null;
}

export class Ranked {
  /**
   * @param {App} app
   * @param {Mover} mover
   */
  constructor(app, mover) {
    this.app = app;
    this.mover = mover;
  }

  /** @param {Screen} screen */
  draw({ doc, view, valued }) {
    part("values").hidden = !view.labelled;
    const shown = view.labelled ? valued : null;
    const needsEngine = shown?.value === "unknown" && !overruled(shown) && shown.moves.length > 0;
    const search = needsEngine ? this.app.want("search", { ...doc.query(), time_ms: ESTIMATE_MS }) : null;
    const found = search?.value;
    // The list waits for the engine, whose move is to be its first.
    const isThinking = search && !found && !search.error;
    const moves = isThinking ? [] : [...(shown?.moves ?? [])];
    moves.sort((a, b) => Number(b.move === found?.move) - Number(a.move === found?.move));

    const isGuess = shown?.moves.some((move) => move.value === "unknown" && !overruled(move));
    say("values-title", isGuess ? "Moves, in the engine's order: an estimate" : "Moves, best first");
    tell("limit-note", shown && doubt(shown));
    tell("estimate", isThinking ? `${LEAD} thinking…` : shown && found && `${LEAD} ${estimate(found, shown.side)}`);
    const key = JSON.stringify([this.app.visit.key, moves]);
    refill(part("ranked"), key, () => moves.map((move) => this.#row(move)));
  }

  /** @param {Move} move */
  #row(move) {
    const { app } = this;
    const { key } = app.visit;
    const point = (/** @type {Move | undefined} */ hint) => () => {
      if (app.visit.key !== key || app.visit.hint === hint) return;
      app.visit.hint = hint;
      // A row also loses the focus while the list is being drawn.
      queueMicrotask(() => app.update());
    };
    const onclick = () => app.visit.key === key && app.act(() => this.mover.play(move));
    const unlimited = overruled(move);
    const chip = html("span", { className: `chip ${move.value}` }, capital(brief(move)));
    const aside = unlimited ? html("span", { className: "quiet" }, `no limit: ${brief(unlimited)}`) : trap(move);
    const [enter, leave] = [point(move), point(undefined)];
    const handlers = { onclick, onpointerenter: enter, onpointerleave: leave, onfocus: enter, onblur: leave };
    return html("li", {}, html("button", { className: "columns", ...handlers }, html("b", {}, move.move), chip, aside));
  }
}
