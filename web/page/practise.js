/** @import {Analysis, Drills, Game, Move} from "./api.js" */
/** @import {App} from "./app.js" */
/** @import {Drill, Start} from "./doc.js" */
/** @import {Tables} from "./tables.js" */
import { ask, newSeed } from "./api.js";
import { hint, reply } from "./computer.js";
import { Doc } from "./doc.js";
import { button, enable, offer, part, select, tell } from "./dom.js";
import { brief, capital, counted } from "./words.js";

/** A draw counts as held after this many of the user's moves. */
const HOLD_MOVES = 5;
const USUAL_MEN = "3-3-0-0";
const USUAL_PLIES = 9;
const FRESH = { slips: 0, hints: 0, remark: "" };

/** Drills against best defence. The user always has the first move. */
export class Practise {
  labelled = false;
  needsValues = true;
  /** @type {Drills & {key: string}} */
  #drills = { key: "", subspaces: [], placing: [] };

  /**
   * @param {App} app
   * @param {number} levels
   * @param {Tables} tables
   */
  constructor(app, levels, tables) {
    this.app = app;
    this.tables = tables;
    this.strongest = String(levels);
    const begin = () => app.act((signal) => this.#draw(signal, "push"));
    select("drill-men").onchange = () =>
      app.act(async (signal) => {
        await this.#listMen(select("drill-men").value, signal);
        await this.#draw(signal, "push");
      });
    select("drill-goal").onchange = button("drill-new").onclick = begin;
    button("drill-next").onclick = () => app.act((signal) => this.retry(this.#drill?.retries ?? [], signal));
    button("drill-again").onclick = () => app.act((signal) => this.#drill && this.#open(app.doc, this.#drill, signal));
    button("drill-hint").onclick = () =>
      app.act(async (signal) => {
        if (!(await hint(app, signal)) || !this.#drill) return;
        this.#drill.hints += 1;
        app.save();
      });
  }

  get #drill() {
    return this.app.doc.details.drill;
  }

  /** @param {Game} game */
  blank(game) {
    return new Doc("practise", game);
  }

  /**
   * @param {Start} start
   * @param {Omit<Drill, keyof FRESH>} drill
   * @param {AbortSignal} signal
   * @param {"push" | "replace"} how
   */
  #open({ position, clock }, drill, signal, how = "push") {
    const doc = new Doc("practise", { ...this.app.game, position, clock }, { drill: { ...drill, ...FRESH } });
    return this.app.open(doc, signal, how);
  }

  /**
   * Sets the positions before some mistakes, one after another.
   * @param {Start[]} starts
   * @param {AbortSignal} signal
   */
  async retry([first, ...retries], signal) {
    if (!first) return;
    const found = await ask(this.app.game, "analysis", { ...first }, signal);
    const value = { value: found.value, plies: found.plies };
    await this.#open(first, { men: "", goal: "retry", value, retries }, signal);
  }

  /**
   * @param {AbortSignal} signal
   * @param {"push" | "replace"} how
   */
  async #draw(signal, how) {
    const men = select("drill-men").value;
    const goal = select("drill-goal").value;
    const [aim = "", plies] = goal.split(" ");
    const query = { subspace: men, goal: aim, ...(plies && { plies }), seed: newSeed() };
    try {
      const { position, ...value } = await ask(this.app.game, "drill", query, signal);
      await this.#open({ position, clock: 0 }, { men, goal, value }, signal, how);
    } catch (error) {
      if (!signal.aborted) this.app.redraw();
      throw error;
    }
  }

  /**
   * Fills the menus, with the goals of these men.
   * @param {string} men
   * @param {AbortSignal} signal
   */
  async #listMen(men, signal) {
    const key = JSON.stringify([this.app.game, this.app.generation, men]);
    if (key === this.#drills.key) return;
    this.#drills = { key, ...(await ask(this.app.game, "drills", { subspace: men }, signal)) };
    const moving = this.#drills.subspaces.filter(({ wins, holds }) => wins > 0 || holds);
    offer("drill-men", [
      ...moving.map(({ subspace, mover, other }) => [subspace, `${mover} against ${other}`]),
      ...this.#drills.placing.map((subspace) => [subspace, `Placing: ${subspace.split("-")[0]} each on the board`]),
    ]);
    part("drill-form").hidden = select("drill-men").length === 0;
    select("drill-men").value = men;
    select("drill-men").selectedIndex = Math.max(0, select("drill-men").selectedIndex);
    this.#listGoals();
  }

  /** Only goals that have positions are offered. */
  #listGoals() {
    const men = select("drill-men").value;
    const set = this.#drills.subspaces.find(({ subspace }) => subspace === men);
    const distances = set?.distances ?? [];
    offer("drill-goal", [
      ...(!set || set.puzzles ? [["puzzle", "Puzzle: one fastest win"]] : []),
      ...(set?.holds ? [["draw", "Hold the draw: one move does"]] : []),
      ...(set?.wins && distances.length === 0 ? [["win", "Win"]] : []),
      ...distances.map((plies) => [`win ${plies}`, `Win in ${counted(plies, "ply", "plies")}`]),
    ]);
    const usual = distances.filter((plies) => plies <= USUAL_PLIES).at(-1);
    if (usual) select("drill-goal").value = `win ${usual}`;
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
    return here.ply % 2 ? "it is the computer's turn" : null;
  }

  /**
   * @param {Move} move
   * @param {Analysis} analysis
   */
  accept(move, { moves: [best = move] }) {
    const drill = this.#drill;
    if (!drill) return false;
    const isSlower = move.plies !== best.plies && drill.goal !== "retry";
    if (move.value === best.value && !(isSlower && drill.goal === "puzzle")) {
      drill.remark = isSlower ? `${move.move} still wins, but there was a ${brief(best)}` : `${move.move} is right`;
      return true;
    }
    const fault = { win: "wins, but more slowly", draw: "only draws", loss: "loses", unknown: "is not known to keep it" }[move.value];
    drill.slips += 1;
    this.app.save();
    tell("notice", `${move.move} ${fault}. Try another move`);
    return false;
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
   * @param {Analysis} analysis
   * @param {AbortSignal} signal
   */
  async show(analysis, signal) {
    const drill = this.#drill;
    const name = async () => {
      await this.#listMen(drill?.men || USUAL_MEN, signal);
      if (drill?.men) select("drill-goal").value = drill.goal;
    };
    await Promise.all([this.#step(analysis, signal), name()]);
    if (drill) return;
    if (select("drill-men").length > 0) return this.#draw(signal, "replace");
    tell("drill-note", "drills come from the tables, and these rules have none yet. The endgames are enough");
    this.tables.open();
  }

  /**
   * @param {Analysis} analysis
   * @param {AbortSignal} signal
   */
  async #step(analysis, signal) {
    const { app } = this;
    const drill = this.#drill;
    enable("drill-hint", !this.refusal(analysis));
    button("drill-next").hidden = !drill?.retries?.length;
    tell("drill-note", drill?.remark);
    if (!drill) return app.say("No drill yet");
    if (app.doc.here !== app.doc.root.end) return app.say("An earlier position: » goes to the last one");
    if (this.#isOver(analysis)) return app.say(this.#outcome(drill, analysis), true);
    if (!this.refusal(analysis)) return app.say(this.#task(drill, analysis));
    app.say("Defending…");
    const { move } = await reply(app, analysis, { level: "perfect", standIn: this.strongest }, signal);
    app.mover.make(move, "replace");
  }
}
