// The menus of drills. Each option is a value and its text, and only goals that have positions are offered.

/** @import {Drills} from "./api.js" */
import { counted } from "./words.js";

const USUAL_PLIES = 9;

/** @param {Drills} drills */
export function menOf({ subspaces, placing }) {
  const moving = subspaces.filter(({ wins, holds }) => wins > 0 || holds);
  return [
    ...moving.map(({ subspace, mover, other }) => [subspace, `${mover} against ${other}`]),
    ...placing.map((subspace) => [subspace, `Placing: ${subspace.split("-")[0]} each on the board`]),
  ];
}

/**
 * @param {Drills} drills
 * @param {string} men
 */
export function goalsOf({ subspaces }, men) {
  const set = subspaces.find(({ subspace }) => subspace === men);
  const distances = set?.distances ?? [];
  return [
    ...(!set || set.puzzles ? [["puzzle", "Puzzle: one fastest win"]] : []),
    ...(set?.holds ? [["draw", "Hold the draw: one move does"]] : []),
    ...(set?.wins && distances.length === 0 ? [["win", "Win"]] : []),
    ...distances.map((plies) => [`win ${plies}`, `Win in ${counted(plies, "ply", "plies")}`]),
  ];
}

/**
 * The longest of the short wins, or else the first goal.
 * @param {string[][]} goals
 */
export function usualGoal(goals) {
  const values = goals.map(([goal = ""]) => goal);
  return values.filter((goal) => Number(goal.split(" ")[1]) <= USUAL_PLIES).at(-1) ?? values[0] ?? "";
}
