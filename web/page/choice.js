/** @import {Analysis, Move, Path, Setup} from "./api.js" */
/** @import {Badge, Scene} from "./board.js" */
import { opponent } from "./words.js";

/**
 * The men as a move leaves them, to be shown before the server has answered.
 * @param {Setup} setup
 * @param {Path} path
 * @returns {Setup}
 */
export function after({ men, hands, side }, { from, to, captures, hand_captures = 0 }) {
  const own = men[side].filter((man) => man !== from).concat(to ?? []);
  const others = men[opponent(side)].filter((man) => !captures.includes(man));
  return {
    men: side === "white" ? { white: own, black: others } : { white: others, black: own },
    hands: {
      ...hands,
      [side]: hands[side] - (to && !from ? 1 : 0),
      [opponent(side)]: hands[opponent(side)] - hand_captures,
    },
    side,
  };
}

/**
 * One badge for each point that `pointsOf` gives, with the value of the best move through it.
 * @param {Move[]} moves best first
 * @param {(move: Move) => string[]} pointsOf
 * @returns {Badge[]}
 */
function bestOn(moves, pointsOf) {
  const badges = moves.flatMap((value) => pointsOf(value).map((point) => ({ point, value })));
  return badges.filter((badge, index) => badges.findIndex(({ point }) => point === badge.point) === index);
}

/** @typedef {{from: string | null, to: string | null, taken: string[]}} Steps those of a move so far */

/** A move while it is being chosen: the man, then its target, then the captures. A removal has only the last. */
export class Choice {
  #steps;
  /** @type {string | null} What the user should know after the last step. */
  remark = null;

  /**
   * @param {Analysis} analysis
   * @param {Move[]} moves those that may be made
   * @param {Steps} steps `choose` changes them
   */
  constructor(analysis, moves, steps) {
    this.analysis = analysis;
    this.moves = moves;
    this.#steps = steps;
  }

  #candidates() {
    const fits = (/** @type {Move} */ move) => this.#steps.taken.every((man) => move.captures.includes(man));
    return this.moves.filter(
      (move) => move.from === this.#steps.from && (!this.#steps.to || (move.to === this.#steps.to && fits(move))),
    );
  }

  /** @param {Move} move */
  #nextPoints = (move) =>
    move.to && !this.#steps.to ? [move.to] : move.captures.filter((man) => !this.#steps.taken.includes(man));

  /** Whether the board is full, so that the turn is to take a man. */
  get #isRemoval() {
    return this.moves.some((move) => !move.to);
  }

  /**
   * Takes one step, and gives the move once it is whole. A point that leads nowhere starts over,
   * unless a capture is owed: then only no point at all does, or the man that closed the mill.
   * @param {string | null} point
   * @param {string} [from]
   * @returns {Move | undefined}
   */
  choose(point, from) {
    const { men, side, banned } = this.analysis;
    this.remark = null;
    if (this.#isRemoval) {
      const removal = this.moves.find((move) => move.captures[0] === point);
      if (point && !removal) this.remark = "the board is full: choose a ringed man to take";
      return removal;
    }
    if (from && !this.#steps.to) this.#steps.from = from;
    if (point && this.#candidates().some((move) => this.#nextPoints(move).includes(point))) {
      if (this.#steps.to) this.#steps.taken.push(point);
      else this.#steps.to = point;
      const whole = this.#candidates().find((move) => move.captures.length === this.#steps.taken.length);
      if (whole) this.#startOver(null);
      else this.remark = "a mill: choose a ringed man to capture";
      return whole;
    }
    if (this.#steps.to && point && point !== this.#steps.to) {
      const reason = men[opponent(side)].includes(point)
        ? `${point} stands in a mill, so it is safe`
        : "a capture is owed";
      this.remark = `${reason}. Choose a ringed man, or ${this.#steps.to} to take the move back`;
      return undefined;
    }
    if (banned && banned.from === this.#steps.from && banned.to === point) this.remark = banned.reason;
    const canMove = point === banned?.from || this.moves.some((move) => move.from === point);
    const picks = !from && !this.#steps.to && point !== this.#steps.from && this.moves.length > 0 && canMove;
    this.#startOver(picks ? point : null);
    return undefined;
  }

  /** @param {string | null} from */
  #startOver(from) {
    this.#steps.from = from;
    this.#steps.to = null;
    this.#steps.taken = [];
  }

  /**
   * @param {boolean} labelled whether to show the moves' values
   * @param {(from: string, to: string) => boolean} joins whether a line joins two points
   * @returns {Scene}
   */
  scene(labelled, joins) {
    const { analysis, moves } = this;
    const next = bestOn(this.#candidates(), this.#nextPoints);
    const points = next.map((badge) => badge.point);
    if (this.#steps.to) {
      const setup = after(analysis, { from: this.#steps.from, to: this.#steps.to, captures: this.#steps.taken });
      return { setup, selected: this.#steps.to, targets: points, badges: labelled ? next : [] };
    }
    const movable = moves.flatMap((move) => move.from ?? []);
    const scene = { setup: analysis, last: analysis.last, selected: this.#steps.from, movable };
    if (this.#steps.from || this.#isRemoval) return { ...scene, targets: points, badges: labelled ? next : [] };
    return { ...scene, open: points, badges: labelled ? [...next, ...this.#moveBadges(joins)] : [] };
  }

  /**
   * A slide's badge stands on its line. Flights are too many for that: each man shows its best,
   * and all of them once it is picked up.
   * @param {(from: string, to: string) => boolean} joins
   * @returns {Badge[]}
   */
  #moveBadges(joins) {
    const men = bestOn(this.moves, (move) => (move.from ? [move.from] : []));
    if (this.moves.some((move) => move.from && move.to && !joins(move.from, move.to))) return men;
    return men.flatMap(({ point: from }) => {
      const slides = this.moves.filter((move) => move.from === from);
      return bestOn(slides, (move) => (move.to ? [move.to] : [])).map((badge) => ({ ...badge, from }));
    });
  }
}
