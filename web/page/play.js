/** @import {Analysis, Game, Side} from "./api.js" */
/** @import {App} from "./app.js" */
import { ask } from "./api.js";
import { hint, reply } from "./computer.js";
import { Doc } from "./doc.js";
import { button, enable, offer, part, select, tell } from "./dom.js";
import { capital, opponent } from "./words.js";

const USUAL_LEVEL = "3";
/** Without tables, the computer takes a draw unless it leads by more hundredths of a man than this. */
const SLIGHT_LEAD = 30;

/** @type {Record<string, string>} */
const NAMES = { perfect: "Perfect player", safe: "Safe player" };

const nameOf = (/** @type {string} */ level) => NAMES[level] ?? `Level ${level}`;
const resultFor = (/** @type {Side | null} */ winner) => (winner ? { white: "1-0", black: "0-1" }[winner] : "1/2-1/2");

/** A game against the engine or the perfect player. Once it has a result, it never changes. */
export class Play {
  labelled = false;

  /**
   * @param {App} app
   * @param {number} levels
   */
  constructor(app, levels) {
    this.app = app;
    this.strongest = String(levels);
    const all = [...Array.from({ length: levels }, (_, index) => String(index + 1)), "perfect"];
    offer("play-level", all.map((level) => [level, nameOf(level)]));
    select("play-level").value = USUAL_LEVEL;
    select("play-side").onchange = select("play-level").onchange = () => app.act((signal) => this.#settle(signal));
    /** @type {Record<string, (signal: AbortSignal) => unknown>} */
    const actions = {
      "play-new": (signal) => app.open(this.blank(app.game), signal),
      "play-rematch": (signal) => this.#rematch(signal),
      "play-hint": (signal) => hint(app, signal),
      "play-undo": () => this.#undo(),
      "play-redo": () => this.#redo(),
      "play-resign": () => this.#end(opponent(this.#match.side), "You resigned"),
      "play-draw": (signal) => this.#offerDraw(signal),
      "explore-play": (signal) => this.#takeOver(signal),
    };
    for (const [id, action] of Object.entries(actions)) button(id).onclick = () => app.act(action);
  }

  /** The side and level in the menus, which are for the next game. */
  #chosen() {
    const side = /** @type {Side} */ (select("play-side").value);
    return { side, level: select("play-level").value, movers: [] };
  }

  get #match() {
    return (this.app.doc.details.match ??= this.#chosen());
  }

  /** @param {Game & {position?: string, clock?: number}} start */
  blank({ variant, rules, position, clock }) {
    return new Doc("play", { variant, rules, position, clock }, { match: this.#chosen() });
  }

  /**
   * What a level of the menu is called with these tables.
   * @param {string} level
   */
  #called = (level) => (level === "perfect" && !this.app.layout.perfect ? "safe" : level);

  opened() {
    for (const option of select("play-level").options) option.text = nameOf(this.#called(option.value));
    if (this.app.doc.view !== "play") return;
    select("play-side").value = this.#match.side;
    select("play-level").value = this.#match.level;
  }

  /**
   * The menus change a game only until the user has moved in it.
   * @param {AbortSignal} signal
   */
  async #settle(signal) {
    const { doc } = this.app;
    if (this.#lastOwnMove() || doc.result !== "*") tell("notice", "that is for the next game");
    else await this.app.open(this.blank(doc), signal);
  }

  /** @param {AbortSignal} signal */
  #rematch(signal) {
    select("play-side").value = opponent(this.#match.side);
    return this.app.open(this.blank(this.app.doc), signal);
  }

  /** @param {AbortSignal} signal */
  async #takeOver(signal) {
    const { analysis, game, doc } = this.app;
    if (!analysis) return;
    select("play-side").value = analysis.side;
    const position = doc.here.parent ? analysis.position : doc.position;
    await this.app.open(this.blank({ ...game, position, clock: analysis.clock }), signal);
  }

  #lastOwnMove() {
    const { doc } = this.app;
    const { end } = doc.root;
    const isOwn = doc.number(end.ply).endsWith(".") === (this.#match.side === "white");
    const move = isOwn ? end : end.parent;
    return move?.parent ? move : null;
  }

  #undo() {
    const { doc } = this.app;
    const move = this.#lastOwnMove();
    if (doc.result !== "*") return tell("notice", "a finished game stays as it is; review it to try other moves");
    if (!move) return tell("notice", "you have made no move yet");
    doc.delete(move);
    this.app.commit();
  }

  #redo() {
    const { doc } = this.app;
    doc.restore();
    doc.here.promote();
    doc.here = doc.root.end;
    this.app.commit();
  }

  /**
   * @param {Side | null} winner
   * @param {string} reason
   */
  #end(winner, reason) {
    const { doc } = this.app;
    if (doc.result !== "*") return;
    doc.result = resultFor(winner);
    doc.tags.set("Termination", reason);
    doc.here = doc.root.end;
    this.app.commit("replace");
  }

  /** @param {AbortSignal} signal */
  async #offerDraw(signal) {
    const { doc, game } = this.app;
    const query = doc.query(doc.root.end);
    const analysis = await ask(game, "analysis", query, signal);
    const isItsTurn = analysis.side !== this.#match.side;
    const { value } = analysis;
    const guess = async () => (await ask(game, "search", query, signal)).score * (isItsTurn ? 1 : -1) > SLIGHT_LEAD;
    const playsOn = value === "unknown" ? await guess() : value === (isItsTurn ? "win" : "loss");
    if (playsOn) tell("notice", "the computer declines, and plays on");
    else this.#end(null, "Draw agreed");
  }

  /** @param {Analysis} analysis */
  refusal({ side, ending }) {
    const { doc } = this.app;
    if (doc.result !== "*" || ending) return "the game is over";
    if (doc.here !== doc.root.end) return "this is an earlier position; » goes to the last one, where the game goes on";
    return side === this.#match.side ? null : "it is the computer's turn";
  }

  changed() {
    const { doc } = this.app;
    if (doc.view !== "play") return;
    const { side, level, movers } = this.#match;
    const isOver = doc.result !== "*";
    part("play-during").hidden = isOver;
    button("play-rematch").hidden = !isOver;
    button("play-redo").hidden = doc.deleted.length === 0;
    enable("play-undo", this.#lastOwnMove() !== null);
    const standsIn = level === "perfect" && movers.includes(this.strongest);
    const levels = movers.length ? movers : [this.#called(level)];
    const standInNote = `where no table covers the position, level ${this.strongest} stands in for the perfect player`;
    const safeNote = levels.includes("safe") ? "from these tables the computer never loses, but it may fail to finish a win" : null;
    tell("play-note", standsIn ? standInNote : safeNote);
    this.#name(side, levels);
  }

  /**
   * @param {Side} side the user's
   * @param {string[]} levels those that play the other side
   */
  #name(side, levels) {
    const names = { [side]: "You", [opponent(side)]: levels.map(nameOf).join(" and ") };
    this.app.doc.tags.set("White", names.white ?? "").set("Black", names.black ?? "");
  }

  /**
   * @param {Analysis} analysis
   * @param {AbortSignal} signal
   */
  async show(analysis, signal) {
    const { app } = this;
    const { doc } = app;
    const match = this.#match;
    enable("play-hint", !this.refusal(analysis));
    if (doc.here !== doc.root.end) return app.say("An earlier position: » goes to the last one");
    if (doc.result !== "*") {
      const verdict = { [resultFor(match.side)]: "You won. ", [resultFor(opponent(match.side))]: "You lost. " };
      return app.say(`${verdict[doc.result] ?? ""}${doc.tags.get("Termination") ?? ""}`, true);
    }
    if (analysis.ending) return this.#end(analysis.ending.winner, analysis.ending.text);
    if (analysis.side === match.side) return app.say(`Your move, as ${capital(match.side)}`);
    app.say("Thinking…");
    const { move, level } = await reply(app, analysis, { level: match.level, standIn: this.strongest }, signal);
    if (!match.movers.includes(level)) match.movers.push(level);
    this.#name(match.side, match.movers);
    app.mover.make(move, "replace");
  }
}
