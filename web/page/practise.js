/** @import {Analysis, Game, Move, PastMistake} from "./api.js" */
/** @import {App, Due, Screen} from "./app.js" */
/** @import {Drill, Retry} from "./doc.js" */
import { ask, newSeed } from "./api.js";
import { hint, reply } from "./computer.js";
import { Doc } from "./doc.js";
import { button, enable, offer, part, select, tell } from "./dom.js";
import { showBoard } from "./frame.js";
import { goalsOf, menOf, usualGoal } from "./goals.js";
import { brief, capital, counted } from "./words.js";

/** A draw counts as held after this many of the user's moves. */
const HOLD_MOVES = 5;
const USUAL_MEN = "3-3-0-0";
const FRESH = { slips: 0, hints: 0, remark: "" };
const FAULTS = { win: "wins, but more slowly", draw: "only draws", loss: "loses", unknown: "is not known to keep it" };
/** @type {Record<string, string>} These reasons name the right move, which is for the user to find. */
const VEILED = {
  "wrong-man": "It takes the wrong man.",
  "missed-mill": "It misses a mill.",
  "missed-zugzwang": "It gives up a zugzwang.",
};

/** Drills against best defence. The user always has the first move. */
export class Practise {
  labelled = false;

  /**
   * @param {App} app
   * @param {number} levels
   */
  constructor(app, levels) {
    this.app = app;
    this.strongest = String(levels);
    const order = (/** @type {string} */ goal) => {
      const details = { order: { men: select("drill-men").value, goal, seed: newSeed() } };
      app.act((signal) => app.open(new Doc("practise", app.game, details), signal).then(showBoard));
    };
    select("drill-men").onchange = () => order("");
    select("drill-goal").onchange = button("drill-new").onclick = () => order(select("drill-goal").value);
    button("drill-next").onclick = () => app.act((signal) => this.#next(signal));
    button("drill-again").onclick = () => app.act((signal) => this.#again(signal));
    button("drill-hint").onclick = () =>
      app.act(async (signal) => {
        if (!(await hint(app, signal)) || !this.#drill) return;
        this.#drill.hints += 1;
        app.commit("replace");
      });
  }

  get #drill() {
    return this.app.doc.details.drill;
  }

  get needsValues() {
    return this.#drill !== undefined;
  }

  /** @param {Game} game */
  blank(game) {
    return new Doc("practise", game, { order: { men: USUAL_MEN, goal: "", seed: newSeed() } });
  }

  /** @param {AbortSignal} signal */
  async #again(signal) {
    const { game, doc } = this.app;
    if (!this.#drill) return;
    const start = { ...game, position: doc.position, clock: doc.clock };
    await this.app.open(new Doc("practise", start, { drill: { ...this.#drill, ...FRESH } }), signal);
    showBoard();
  }

  /**
   * Sets the positions before some mistakes, one after another.
   * @param {PastMistake[]} mistakes
   * @param {AbortSignal} signal
   */
  retry(mistakes, signal) {
    const retries = mistakes.map(({ variant, rules, position, clock, player, title, number, move }, place) => {
      const about = `${place + 1} of ${mistakes.length}. In ${title}, ${player} played ${move} here, at move ${number}`;
      return { variant, rules, position, clock, about };
    });
    return this.#openRetry(retries, signal);
  }

  /** @param {AbortSignal} signal */
  async #next(signal) {
    const retries = this.#drill?.retries ?? [];
    if (retries.length === 0) this.app.notify("that was the last mistake");
    await this.#openRetry(retries, signal);
  }

  /**
   * @param {Retry[]} retries
   * @param {AbortSignal} signal
   */
  async #openRetry([first, ...retries], signal) {
    if (!first) return;
    const start = { ...this.app.game, ...first };
    const { value, plies } = await ask(start, "analysis", { position: start.position, clock: start.clock }, signal);
    const drill = { men: "", goal: "retry", value: { value, plies }, about: first.about, retries, ...FRESH };
    await this.app.open(new Doc("practise", start, { drill }), signal);
    showBoard();
  }

  /** The menus' options, and what is chosen in them. None until the tables have said what they offer. */
  #menus() {
    const { app } = this;
    const asked = this.#drill ?? app.doc.details.order;
    const offers = (/** @type {string} */ subspace) => app.want("drills", { subspace }).value;
    const first = offers(USUAL_MEN);
    if (!first) return null;
    const wanted = asked?.men || USUAL_MEN;
    const isPlacing = !wanted.endsWith("-0-0");
    // The rarer puzzles of the placing phase take long to find, so they are sought while one is being solved.
    const [commonest] = first.placing;
    const more = this.#drill && isPlacing && commonest ? offers(commonest) : undefined;
    const placing = [...new Set([...(more ?? first).placing, ...(isPlacing ? [wanted] : [])])];
    const allMen = menOf({ ...first, placing });
    const [men] = allMen.find(([men]) => men === wanted) ?? allMen[0] ?? [];
    if (!men) return { allMen, men: "", goals: [], goal: "" };
    const drills = placing.includes(men) ? first : offers(men);
    if (!drills) return null;
    const goals = goalsOf(drills, men);
    const goal = goals.find(([goal]) => goal === asked?.goal)?.[0] ?? usualGoal(goals);
    return { allMen, men, goals, goal };
  }

  /** Whether the tables are known to offer no drill. */
  get lacksTables() {
    return !this.#drill && this.#menus()?.men === "";
  }

  /** The position for a document that is still waiting for its drill. */
  #ordered() {
    const { app } = this;
    const menus = this.#menus();
    if (this.#drill || !menus?.men) return null;
    const [goal = "", plies] = menus.goal.split(" ");
    const seed = app.doc.details.order?.seed ?? app.visit.seed;
    return { ...menus, ...app.want("drill", { subspace: menus.men, goal, ...(plies && { plies }), seed }) };
  }

  /** @param {Analysis} analysis */
  #isOver({ ending }) {
    /** @type {Record<string, number>} */
    const lengths = { retry: 1, draw: 2 * HOLD_MOVES - 1 };
    return ending !== null || this.app.doc.here.ply >= (lengths[this.#drill?.goal ?? ""] ?? Infinity);
  }

  /** @param {Analysis} analysis */
  refusal(analysis) {
    const { here, root } = this.app.doc;
    if (!this.#drill) return "there is no drill yet";
    if (here !== root.end) return "this is an earlier position; » goes to the last one";
    if (this.#isOver(analysis)) return "the drill is over";
    if (here.ply % 2) return "it is the computer's turn";
    return analysis.moves.every(({ value }) => value === "unknown") ? "the moves' values have not come yet" : null;
  }

  /**
   * @param {Move} move
   * @param {Analysis} analysis
   */
  accept(move, { moves: [best = move] }) {
    const { app } = this;
    const drill = this.#drill;
    if (!drill) return false;
    // A win of unknown distance may be the quickest of all.
    const isSlower = move.plies !== null && best.plies !== null && move.plies > best.plies && drill.goal !== "retry";
    if (move.value === best.value && !(isSlower && drill.goal === "puzzle")) {
      drill.remark = isSlower ? `${move.move} still wins, but there was a ${brief(best)}` : `${move.move} is right`;
      return true;
    }
    drill.slips += 1;
    app.visit.tried = move;
    app.notify(`${move.move} ${FAULTS[move.value]}. Try another move`);
    app.commit("replace");
    return false;
  }

  /** @param {Screen} screen */
  aside({ doc }) {
    const { tried } = this.app.visit;
    if (!tried) return undefined;
    const query = doc.query();
    const moves = `${query.moves} ${tried.move}`;
    const lesson = this.app.want("analysis", { ...query, moves, explain: true }).value?.lesson;
    if (!lesson?.reason) return undefined;
    const { kind, text, points } = lesson.reason;
    const veiled = VEILED[kind];
    return veiled ? { text: `${tried.move}: ${veiled}` } : { text: `${tried.move}: ${text}`, points };
  }

  /**
   * @param {Drill} drill
   * @param {Analysis} analysis
   */
  #outcome({ goal, value, slips, hints }, { ending }) {
    if (value.value === "win" && ending && !ending.winner) return `Not solved. ${ending.text}`;
    const won = `you won in ${counted(this.app.doc.here.ply, "ply", "plies")}`;
    const feat = { retry: `you kept the ${value.value}`, draw: "you held the draw" }[goal] ?? won;
    const tries = slips ? `, after ${counted(slips, "wrong try", "wrong tries")}` : "";
    return `Solved${hints ? ` with ${counted(hints, "hint", "hints")}` : ""}: ${feat}${tries}`;
  }

  /**
   * @param {Drill} drill
   * @param {Analysis} analysis
   */
  #task({ goal, value }, analysis) {
    const { ply } = this.app.doc.here;
    const left = counted(HOLD_MOVES - ply / 2, "more move", "more moves");
    const hold = ply === 0 ? "hold the draw: one move does" : `hold the draw for ${left}`;
    const task = { retry: `keep the ${value.value}`, draw: hold }[goal] ?? brief(analysis);
    return `${capital(analysis.side)} to move and ${task}`;
  }

  /**
   * The defence, if it is the computer's turn on the board.
   * @param {Screen} screen
   */
  #reply({ doc, analysis }) {
    if (!analysis || !this.#drill || doc.here !== doc.root.end) return null;
    if (this.#isOver(analysis) || doc.here.ply % 2 === 0) return null;
    return reply(this.app, analysis, { level: "perfect", standIn: this.strongest });
  }

  /** @param {Screen} screen */
  status(screen) {
    const { doc, analysis, valued } = screen;
    const drill = this.#drill;
    if (!drill) return { text: this.lacksTables || this.app.requests.failure ? "No drill yet" : "Finding a position…" };
    if (doc.here !== doc.root.end) return { text: "An earlier position: » goes to the last one" };
    if (analysis && this.#isOver(analysis)) return { text: this.#outcome(drill, analysis), isOver: true };
    const answer = this.#reply(screen);
    if (answer) return { text: answer.error ? "The computer could not move" : "Defending…" };
    return valued ? { text: this.#task(drill, valued) } : undefined;
  }

  /** @param {Screen} screen */
  draw({ doc, analysis }) {
    const drill = this.#drill;
    const menus = this.#menus();
    part("drill-form").hidden = menus?.men === "";
    if (menus) {
      offer("drill-men", menus.allMen);
      offer("drill-goal", menus.goals);
      select("drill-men").value = menus.men;
      select("drill-goal").value = menus.goal;
    } else {
      offer("drill-goal", []);
    }
    enable("drill-hint", analysis !== null && !this.refusal(analysis));
    enable("drill-again", drill !== undefined);
    enable("drill-next", Boolean(drill?.retries?.length));
    button("drill-next").hidden = drill?.goal !== "retry";
    tell("drill-about", drill?.about);
    const lack = "drills come from the tables, and these rules have none yet. The endgames are enough";
    tell("drill-note", this.lacksTables ? lack : doc.here === doc.root.end ? drill?.remark : null);
  }

  /**
   * @param {Screen} screen
   * @returns {Due}
   */
  due(screen) {
    const { app } = this;
    const { doc } = screen;
    const ordered = this.#ordered();
    if (ordered?.value) {
      const { men, goal } = ordered;
      const { position, ...value } = ordered.value;
      return () => {
        doc.position = position;
        doc.details = { drill: { men, goal, value, ...FRESH } };
        app.commit("replace");
      };
    }
    const chosen = this.#reply(screen)?.value;
    return chosen && (() => app.play(chosen.move, "replace"));
  }
}
