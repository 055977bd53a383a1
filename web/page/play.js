/** @import {Analysis, Game, Side} from "./api.js" */
/** @import {App, Due, Screen} from "./app.js" */
/** @import {Review} from "./review.js" */
import { ask } from "./api.js";
import { hint, reply } from "./computer.js";
import { Doc, dateOf } from "./doc.js";
import { button, enable, fill, input, offer, part, select, tell } from "./dom.js";
import { showBoard } from "./frame.js";
import { SIDES, capital, opponent } from "./words.js";

const USUAL_LEVEL = "3";
/** In place of a level: two people share the screen. */
const PERSON = "person";
/** Without tables, the computer takes a draw unless it leads by more hundredths of a man than this. */
const SLIGHT_LEAD = 30;

/** @type {Record<string, string>} */
const NAMES = { perfect: "Perfect player", safe: "Safe player", [PERSON]: "Another person" };

const nameOf = (/** @type {string} */ level) => NAMES[level] ?? `Level ${level}`;
const resultFor = (/** @type {Side | null} */ winner) => (winner ? { white: "1-0", black: "0-1" }[winner] : "1/2-1/2");

/** A game against the computer, or between two people. Once it has a result, it never changes. */
export class Play {
  labelled = false;

  /**
   * @param {App} app
   * @param {number} levels
   * @param {Review} review
   */
  constructor(app, levels, review) {
    this.app = app;
    this.review = review;
    this.strongest = String(levels);
    this.levels = [...Array.from({ length: levels }, (_, index) => String(index + 1)), "perfect", PERSON];
    offer(
      "play-level",
      this.levels.map((level) => [level, nameOf(level)]),
    );
    select("play-level").value = USUAL_LEVEL;
    select("play-side").onchange = select("play-level").onchange = () => app.act((signal) => this.#settle(signal));
    for (const side of SIDES) input(`play-${side}`).oninput = () => app.act(() => this.#rename(side));
    /** @type {Record<string, (signal: AbortSignal) => unknown>} */
    const actions = {
      "play-new": (signal) => app.open(this.blank(app.game), signal).then(showBoard),
      "play-rematch": (signal) => this.#rematch(signal).then(showBoard),
      "play-hint": (signal) => (this.#isPair ? app.notify("two people play without hints") : hint(app, signal)),
      "play-undo": () => this.#undo(),
      "play-redo": () => this.#redo(),
      "play-resign": () => this.#resign(),
      "play-draw": (signal) => this.#offerDraw(signal),
      "play-review": (signal) => this.#review(signal),
      "explore-play": (signal) => this.#takeOver(signal).then(showBoard),
    };
    for (const [id, action] of Object.entries(actions)) button(id).onclick = () => app.act(action);
  }

  /** The side and level in the menus, which are for the next game. */
  #chosen() {
    const side = /** @type {Side} */ (select("play-side").value);
    return { side, level: select("play-level").value, movers: /** @type {string[]} */ ([]) };
  }

  /** A game that comes from a bare link has yet to be given one. */
  get #match() {
    return this.app.doc.details.match ?? this.#chosen();
  }

  get #isPair() {
    return this.#match.level === PERSON;
  }

  get #isOver() {
    return this.app.doc.result !== "*";
  }

  /** @param {Game & {position?: string, clock?: number}} start */
  blank({ variant, rules, position, clock }) {
    const match = this.#chosen();
    const doc = new Doc("play", { variant, rules, position, clock }, { match });
    doc.tags.set("Date", dateOf(Date.now()));
    if (match.level === PERSON) for (const side of SIDES) doc.tags.set(capital(side), this.#typedName(side));
    return doc;
  }

  /** @param {Side} side */
  #typedName = (side) => input(`play-${side}`).value.trim() || capital(side);

  /** @param {Side} side */
  #nameOf = (side) => this.app.doc.tags.get(capital(side)) ?? capital(side);

  /** @param {Side} side */
  #rename(side) {
    if (!this.#isPair || this.#isOver) return;
    this.app.doc.tags.set(capital(side), this.#typedName(side));
    this.app.commit("replace");
  }

  /**
   * What a level of the menu is called with these tables.
   * @param {string} level
   */
  #called = (level) => (level === "perfect" && !this.app.layout.perfect ? "safe" : level);

  /** The levels that have moved for the computer, or else the one that will. */
  get #movers() {
    const { level, movers } = this.#match;
    return movers.length ? movers : [this.#called(level)];
  }

  /**
   * The menus change a game only until the user has moved in it.
   * @param {AbortSignal} signal
   */
  async #settle(signal) {
    const { app } = this;
    if (this.#lastOwnMove() || this.#isOver) app.notify("that is for the next game");
    else await app.open(this.blank(app.doc), signal);
  }

  /** @param {AbortSignal} signal */
  async #rematch(signal) {
    if (!this.#isOver) return this.app.notify("this game is not over yet");
    select("play-side").value = opponent(this.#match.side);
    const doc = this.blank(this.app.doc);
    if (doc.details.match?.level === PERSON) {
      for (const side of SIDES)
        doc.tags.set(capital(side), input(`play-${opponent(side)}`).value.trim() || capital(side));
    }
    await this.app.open(doc, signal);
  }

  /** @param {AbortSignal} signal */
  async #takeOver(signal) {
    const { analysis, game, doc } = this.app;
    if (!analysis) return this.app.notify("the position is still on its way");
    select("play-side").value = analysis.side;
    const position = doc.here.parent ? analysis.position : doc.position;
    await this.app.open(this.blank({ ...game, position, clock: analysis.clock }), signal);
  }

  /** @param {AbortSignal} signal */
  async #review(signal) {
    if (this.#isPair && !this.#isOver) return this.app.notify("the review comes when the game is over");
    await this.review.openPlayed(this.app.doc, signal);
    showBoard();
  }

  #lastOwnMove() {
    const { doc } = this.app;
    const { end } = doc.root;
    const move = this.#isPair || doc.sideOf(end.ply) === this.#match.side ? end : end.parent;
    return move?.parent ? move : null;
  }

  #undo() {
    const { app } = this;
    const move = this.#lastOwnMove();
    if (this.#isOver) return app.notify("a finished game stays as it is; review it to try other moves");
    if (!move) return app.notify("you have made no move yet");
    app.doc.delete(move);
    app.commit();
  }

  get #canRedo() {
    const { deleted, root } = this.app.doc;
    return !this.#isOver && deleted.at(-1)?.path.join() === root.end.path.join();
  }

  #redo() {
    const { app } = this;
    if (!this.#canRedo) return app.notify("there is no move to redo");
    app.doc.restore();
    app.doc.here = app.doc.root.end;
    app.commit();
  }

  /**
   * @param {Side | null} winner
   * @param {string} reason
   */
  #end(winner, reason) {
    const { doc } = this.app;
    if (this.#isOver) return;
    doc.result = resultFor(winner);
    doc.tags.set("Termination", reason);
    doc.here = doc.root.end;
    this.app.commit("replace");
  }

  #resign() {
    const { app } = this;
    if (this.#isOver) return app.notify("the game is over");
    const side = this.#isPair ? app.doc.sideOf(app.doc.root.end.ply + 1) : this.#match.side;
    const text = this.#isPair ? `Does ${this.#nameOf(side)} resign?` : "Do you resign this game?";
    const reason = `${this.#isPair ? this.#nameOf(side) : "You"} resigned`;
    app.confirm({ text, yes: "Yes, resign", action: () => this.#end(opponent(side), reason) });
  }

  /** @param {AbortSignal} signal */
  async #offerDraw(signal) {
    const { app } = this;
    const { doc, game } = app;
    const agree = () => this.#end(null, "Draw agreed");
    if (this.#isOver) return app.notify("the game is over");
    if (this.#isPair) return app.confirm({ text: "Do you both agree to a draw?", yes: "Yes, a draw", action: agree });
    const query = doc.query(doc.root.end);
    const { side, value } = await ask(game, "analysis", query, signal);
    const isItsTurn = side !== this.#match.side;
    const guess = async () => (await ask(game, "search", query, signal)).score * (isItsTurn ? 1 : -1) > SLIGHT_LEAD;
    const playsOn = value === "unknown" ? await guess() : value === (isItsTurn ? "win" : "loss");
    if (playsOn) app.notify("the computer declines, and plays on");
    else agree();
  }

  /** @param {Analysis} analysis */
  refusal({ side, ending }) {
    const { doc } = this.app;
    if (this.#isOver || ending) return "the game is over";
    if (doc.here !== doc.root.end) return "this is an earlier position; » goes to the last one, where the game goes on";
    return this.#isPair || side === this.#match.side ? null : "it is the computer's turn";
  }

  /**
   * The computer's move, if it is its turn on the board.
   * @param {Screen} screen
   */
  #reply({ doc, analysis }) {
    const { side, level } = this.#match;
    if (!analysis || analysis.ending || this.#isOver || this.#isPair) return null;
    if (doc.here !== doc.root.end || analysis.side === side) return null;
    return reply(this.app, analysis, { level, standIn: this.strongest });
  }

  /** @param {Screen} screen */
  draw({ doc, analysis }) {
    const { side, level, movers } = this.#match;
    offer(
      "play-level",
      this.levels.map((level) => [level, nameOf(this.#called(level))]),
    );
    fill(select("play-side"), side, doc.id);
    fill(select("play-level"), level, doc.id);
    const isForPair = select("play-level").value === PERSON;
    select("play-side").disabled = isForPair;
    part("play-names").hidden = !isForPair;
    for (const side of this.#isPair ? SIDES : []) {
      const name = this.#nameOf(side);
      if (name !== this.#typedName(side)) fill(input(`play-${side}`), name === capital(side) ? "" : name, doc.id);
    }
    enable("play-hint", !this.#isPair && analysis !== null && !this.refusal(analysis));
    enable("play-undo", !this.#isOver && this.#lastOwnMove() !== null);
    enable("play-redo", this.#canRedo);
    enable("play-draw", !this.#isOver);
    enable("play-resign", !this.#isOver);
    enable("play-rematch", this.#isOver);
    enable("play-review", this.#isOver || !this.#isPair);
    const standsIn = level === "perfect" && movers.includes(this.strongest);
    const standInNote = `where no table covers the position, level ${this.strongest} stands in for the perfect player`;
    const safeNote = "from these tables the computer never loses, but it may fail to finish a win";
    tell("play-note", standsIn ? standInNote : this.#movers.includes("safe") ? safeNote : null);
  }

  /** @param {Screen} screen */
  status(screen) {
    const { doc, analysis } = screen;
    if (doc.here !== doc.root.end) return { text: "An earlier position: » goes to the last one" };
    if (this.#isOver) return { text: `${this.#verdict()}${doc.tags.get("Termination") ?? ""}`, isOver: true };
    if (!analysis || analysis.ending) return undefined;
    const colour = capital(analysis.side);
    const name = this.#nameOf(analysis.side);
    if (this.#isPair) return { text: name === colour ? `${colour} to move` : `${name} to move, as ${colour}` };
    const answer = this.#reply(screen);
    if (!answer) return { text: `Your move, as ${colour}` };
    return { text: answer.error ? "The computer could not move" : "Thinking…" };
  }

  #verdict() {
    const winner = SIDES.find((side) => resultFor(side) === this.app.doc.result);
    if (!winner) return "";
    if (this.#isPair) return `${this.#nameOf(winner)} won. `;
    return winner === this.#match.side ? "You won. " : "You lost. ";
  }

  aside() {
    if (!this.#isOver) return undefined;
    const take = () => this.app.act((signal) => this.#review(signal));
    return { text: "The review shows where the game was decided, and why.", offer: { label: "See the review", take } };
  }

  /**
   * @param {Screen} screen
   * @returns {Due}
   */
  due(screen) {
    const { app } = this;
    const { doc, analysis } = screen;
    if (this.#isOver) return undefined;
    const match = this.#match;
    const names = { [match.side]: "You", [opponent(match.side)]: this.#movers.map(nameOf).join(" and ") };
    if (!doc.details.match || (!this.#isPair && SIDES.some((side) => this.#nameOf(side) !== names[side]))) {
      return () => {
        doc.details.match = match;
        if (!this.#isPair) for (const side of SIDES) doc.tags.set(capital(side), names[side] ?? "");
        // Two tabs with other tables may differ in the names, so that is no change for the other to follow.
        app.go(doc.here, "replace");
      };
    }
    const ending = doc.here === doc.root.end && analysis?.ending;
    if (ending) return () => this.#end(ending.winner, ending.text);
    const chosen = this.#reply(screen)?.value;
    if (!chosen) return undefined;
    return () => {
      if (!match.movers.includes(chosen.level)) match.movers.push(chosen.level);
      app.play(chosen.move, "replace");
    };
  }
}
