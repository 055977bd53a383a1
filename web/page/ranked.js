// The legal moves with their values, and the engine's estimate where there are none.

/** @import {Analysis, Move} from "./api.js" */
/** @import {App} from "./app.js" */
import { ask } from "./api.js";
import { site } from "./backend.js";
import { html, part, refill, tell } from "./dom.js";
import { brief, capital, overruled, verdict } from "./words.js";

const ESTIMATE_MS = 300;

/** @param {Move} move */
function share({ replies, value }) {
  // A side that has lost, or has no move, has no value left to lose.
  if (!replies?.total || value === "win") return html("span", {});
  const percent = `${Math.round((100 * replies.mistakes) / replies.total)}%`;
  const bar = html("i", {});
  bar.style.setProperty("--share", percent);
  return html("span", { className: "share", title: `${replies.mistakes} of ${replies.total} replies lose value` }, bar, percent);
}

export class Ranked {
  /** @param {App} app */
  constructor(app) {
    this.app = app;
  }

  changed() {
    part("values").hidden = !this.app.view.labelled;
    part("values").classList.toggle("stale", this.app.analysis === null);
  }

  /**
   * @param {Analysis} analysis
   * @param {AbortSignal} signal
   */
  async show(analysis, signal) {
    if (!this.app.view.labelled) return;
    const { moves, limited, value } = analysis;
    const isGuess = moves.some((move) => move.value === "unknown" && !overruled(move));
    part("values-title").textContent = isGuess ? "Moves, in the engine's order: an estimate" : "Moves, best first";
    const remedy = site ? "" : "; its tables are not built";
    const isInDoubt = !limited && moves.some((move) => move.value === "unknown" && overruled(move));
    tell("limit-note", isInDoubt ? `the move limit may draw the moves that are unknown${remedy}` : null);
    refill(part("ranked"), moves.map((move) => this.#row(move, analysis)));
    part("ranked").scrollTop = 0;
    part("ranked-box").hidden = moves.length === 0;
    part("values").classList.remove("stale");
    tell("estimate", null);
    if (value === "unknown" && !overruled(analysis) && moves.length > 0) await this.#estimate(analysis, signal);
  }

  /**
   * @param {Move} move
   * @param {Analysis} analysis
   */
  #row(move, analysis) {
    const { app } = this;
    const point = () => app.analysis === analysis && app.board.hint(move);
    const leave = () => app.board.hint(null);
    // The second click of a double click would meet the next position's list.
    const onclick = (/** @type {MouseEvent} */ event) => event.detail < 2 && app.analysis === analysis && app.mover.play(move);
    const unlimited = overruled(move);
    const chip = html("span", { className: `chip ${move.value}` }, capital(brief(move)));
    const aside = unlimited ? html("span", { className: "quiet" }, `no limit: ${brief(unlimited)}`) : share(move);
    const handlers = { onclick, onpointerenter: point, onpointerleave: leave, onfocus: point, onblur: leave };
    return html("li", {}, html("button", { className: "columns", ...handlers }, html("b", {}, move.move), chip, aside));
  }

  /**
   * @param {Analysis} analysis
   * @param {AbortSignal} signal
   */
  async #estimate({ side }, signal) {
    const lead = "the tables do not decide this position. The engine's estimate:";
    tell("estimate", `${lead} thinking…`);
    const found = await ask(this.app.game, "search", { ...this.app.doc.query(), time_ms: ESTIMATE_MS }, signal);
    const men = (side === "white" ? found.score : -found.score) / 100;
    const guess = men === 0 ? "level" : `${men > 0 ? "White" : "Black"} leads by ${Math.abs(men).toFixed(2)} men`;
    const doubted = found.source === "unlimited" && `${verdict({ value: found.score > 0 ? "win" : "loss", plies: null }, side)}, unless a draw rule draws it`;
    const line = `depth ${found.depth}: ${found.pv.slice(0, 6).join(" ")}`;
    tell("estimate", `${lead} ${found.value === "unknown" ? doubted || guess : verdict(found, side)} (${line})`);
  }
}
