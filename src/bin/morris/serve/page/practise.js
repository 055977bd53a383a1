/** @import {Analysis, DrillSet, Move, Value} from "./api.js" */
/** @import {App} from "./app.js" */
import { ask, newSeed } from "./api.js";
import { button, html, part, select } from "./dom.js";
import { Line } from "./line.js";
import { hint, reply } from "./play.js";
import { brief, capital, counted } from "./words.js";

/** A draw counts as held after this many of the user's moves. */
const HOLD_MOVES = 5;
const USUAL = { subspace: "3-3-0-0", plies: 9 };

/** Drills against best defence. The user always has the first move. */
export class Practise {
  name = "practise";
  labelled = false;
  line = new Line();
  /** @type {DrillSet[] | null} */
  #sets = null;
  /** @type {Value | null} */
  #goal = null;
  #slips = 0;
  #remark = "";

  /** @param {App} app */
  constructor(app) {
    this.app = app;
    const begin = () => app.act(async () => app.show(await this.#draw()));
    select("drill-men").onchange = () => {
      this.#listGoals();
      begin();
    };
    select("drill-goal").onchange = button("drill-new").onclick = begin;
    button("drill-again").onclick = () => app.act(() => app.show(this.#restart(this.line.first)));
    button("drill-hint").onclick = () => app.act(() => hint(app, "drill-note"));
  }

  reset() {
    [this.line, this.#sets, this.#goal] = [new Line(), null, null];
  }

  async enter() {
    if (this.#goal) return;
    const { subspaces } = await ask(this.app.variant, "drills", {}, { signal: this.app.interrupt() });
    const sets = subspaces.filter((set) => set.wins > 0 || set.holds);
    const option = (/** @type {DrillSet} */ { mover, other, subspace }) =>
      new Option(`${mover} against ${other}`, subspace, false, subspace === USUAL.subspace);
    select("drill-men").replaceChildren(...sets.map(option));
    part("drill-form").hidden = sets.length === 0;
    this.#sets = sets;
    if (sets.length === 0) return;
    this.#listGoals();
    this.line = await this.#draw();
  }

  #listGoals() {
    const set = this.#sets?.find(({ subspace }) => subspace === select("drill-men").value);
    if (!set) return;
    const usual = set.distances.filter((plies) => plies <= USUAL.plies).at(-1);
    const goals = set.distances.map((n) => new Option(`Win in ${counted(n, "ply", "plies")}`, `win ${n}`, false, n === usual));
    if (set.wins > 0 && goals.length === 0) goals.push(new Option("Win", "win"));
    if (set.holds) goals.unshift(new Option("Hold the draw: one move does", "draw"));
    select("drill-goal").replaceChildren(...goals);
  }

  async #draw() {
    const [goal = "", plies] = select("drill-goal").value.split(" ");
    const query = { subspace: select("drill-men").value, goal, ...(plies && { plies }), seed: newSeed() };
    this.app.say("Looking for a position…");
    const signal = this.app.interrupt();
    const drill = await ask(this.app.variant, "drill", query, { signal }).catch((error) => {
      if (!signal.aborted) this.app.say("No new drill: try other men, or another goal");
      throw error;
    });
    this.#goal = drill;
    return this.#restart(drill.position);
  }

  /** @param {string} position */
  #restart(position) {
    [this.#slips, this.#remark] = [0, ""];
    return new Line(position);
  }

  /** @param {Analysis} view */
  #isOver(view) {
    return view.ending !== null || (this.#goal?.value === "draw" && this.line.shown >= 2 * HOLD_MOVES - 1);
  }

  /** @param {Analysis} view */
  mayMove(view) {
    return this.#goal !== null && this.line.atEnd && this.line.shown % 2 === 0 && !this.#isOver(view);
  }

  /** @param {Move} move */
  async play(move) {
    const best = this.app.view?.moves[0];
    if (move.value !== best?.value) {
      this.#slips += 1;
      const text = `${move.move} ${move.value === "draw" ? "only draws" : "loses"}. Try another move.`;
      part("drill-note").textContent = text;
      return this.app.say(text);
    }
    const slower = `${move.move} still wins, but there was a ${brief(best)}.`;
    this.#remark = move.plies === best.plies ? `${move.move} is right.` : slower;
    await this.app.show(this.line.after(move.move));
  }

  /**
   * @param {Analysis} view
   * @param {AbortSignal} signal
   */
  async shown(view, signal) {
    const [{ app, line }, goal] = [this, this.#goal];
    button("drill-hint").disabled = !this.mayMove(view);
    if (!goal) {
      const command = html("code", {}, `${app.layout.build} --phase moving --max-total 9`);
      const advice = "Drills come from the tables. This builds small ones:";
      part("drill-note").replaceChildren(...(this.#sets?.length ? [] : [advice, command]));
      return app.say("No drill yet");
    }
    part("drill-note").textContent = this.#remark;
    if (this.#isOver(view)) {
      const result = goal.value === "draw" ? "you held the draw" : `you won in ${counted(line.shown, "ply", "plies")}`;
      const slips = this.#slips > 0 ? `, after ${counted(this.#slips, "wrong try", "wrong tries")}` : "";
      const failed = goal.value === "win" && !view.ending?.winner;
      app.say(failed ? `Not solved. ${view.ending?.text}` : `Solved: ${result}${slips}`, true);
    } else if (this.mayMove(view)) {
      const left = counted(HOLD_MOVES - line.shown / 2, "more move", "more moves");
      const hold = line.shown === 0 ? "hold the draw: one move does" : `hold the draw for ${left}`;
      app.say(`${capital(view.side)} to move and ${goal.value === "draw" ? hold : brief(view)}`);
    } else if (line.atEnd) {
      app.say("Defending…");
      await reply(app, "perfect", signal);
    }
  }
}
