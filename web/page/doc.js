// A document: all that one view holds. The page has no other state that matters.

/** @import {Content, Game, Setup, Side, Value, Written} from "./api.js" */
import { Node } from "./tree.js";

/**
 * @typedef {"explore" | "edit" | "play" | "review" | "practise"} ViewName
 * @typedef {Partial<Game> & {position: string, clock: number, about?: string}} Retry the position before a mistake
 *
 * What only one view keeps.
 * @typedef {object} Details
 * @property {{setup: Setup, phase: string, from: string}} [draft] a position being edited, and its document
 * @property {{side: Side, level: string, movers: string[]}} [match] `movers` have moved for the computer
 * @property {{file: string, game: number, games: string[], faults: string[]}} [source] of a reviewed game
 * @property {string} [of] the document in which a reviewed game was played
 * @property {number} [played] the plies of a reviewed game. Without it, moves can still be added
 * @property {boolean} [reportsAll] whether the players' report is on the whole file
 * @property {{men: string, goal: string, seed: number}} [order] a drill that has yet to be found
 * @property {Drill} [drill]
 *
 * @typedef {{men: string, goal: string, value: Value, slips: number, hints: number, remark: string,
 *   about?: string, retries?: Retry[]}} Drill `retries` are the mistakes that are still to come
 */

const VERSION = 2;
/** @type {ViewName[]} */
export const VIEWS = ["explore", "edit", "play", "review", "practise"];

export const newId = () => [...crypto.getRandomValues(new Uint32Array(2))].map((part) => part.toString(36)).join("");

/**
 * A day as records write it, such as "2026.03.01".
 * @param {number} time
 */
export function dateOf(time) {
  const date = new Date(time);
  const parts = [date.getFullYear(), date.getMonth() + 1, date.getDate()];
  return parts.map((part) => String(part).padStart(2, "0")).join(".");
}

/** @type {(move: string, ply: number) => Written} */
const bare = (move, ply) => ({ ply, move, mark: "", comment: "", preface: "" });

/** A stored document that only a later page can read. */
export class NewerVersion extends Error {}

/**
 * Brings a document of version 1 to version 2.
 * @param {Doc} doc
 */
function migrate(doc) {
  // A document lists all its rules. One of Morabaraba that lacks the ban is of the game that is called twelve.
  if (doc.variant === "morabaraba" && !("swing-ban" in doc.rules)) doc.variant = "twelve";
  if (doc.view === "review" && doc.root.end.ply > 0) doc.details.played = doc.root.end.ply;
}

export class Doc {
  id = newId();
  changed = Date.now();
  /** Its variant and rules, in words. */
  words = "";
  root = new Node();
  /** The move that the board shows. */
  here = this.root;
  /** @type {{path: string[], moves: Written[]}[]} Deleted lines, the last one last. */
  deleted = [];

  /**
   * @param {ViewName} view
   * @param {Game & Partial<Content>} content
   * @param {Details} details
   */
  constructor(view, content, details = {}) {
    this.view = view;
    this.variant = content.variant;
    this.rules = content.rules;
    this.position = content.position ?? "start";
    this.clock = content.clock ?? 0;
    this.tags = new Map(content.tags);
    this.result = content.result ?? "*";
    this.details = details;
    this.root.comment = content.comment ?? "";
    this.root.merge(content.moves ?? []);
  }

  /** @param {string} text what `toString` gave */
  static parse(text) {
    const { version, id, view, changed, words = "", here, content, details, deleted } = JSON.parse(text);
    if (version > VERSION) throw new NewerVersion("it is from a newer version of this page");
    const texts = [id, words, content.variant, content.position, content.result, content.comment];
    const isSound = texts.every((text) => typeof text === "string") && content.rules && details;
    if (!isSound || !VIEWS.includes(view) || !Array.isArray(deleted)) throw new Error("it is damaged");
    const doc = Object.assign(new Doc(view, content, details), { id, changed: Number(changed), words, deleted });
    if (version === 1) migrate(doc);
    doc.here = doc.root.follow(here);
    return doc;
  }

  toString() {
    const { id, view, changed, words, content, details, deleted } = this;
    return JSON.stringify({
      version: VERSION,
      id,
      view,
      changed,
      words,
      here: this.here.path,
      content,
      details,
      deleted,
    });
  }

  /** @returns {Content} */
  get content() {
    const { variant, rules, position, clock, result, root } = this;
    const tags = [...this.tags];
    return { variant, rules, position, clock, tags, result, comment: root.comment, moves: root.written() };
  }

  /**
   * The content to write a record from. There, moves after the end of a reviewed game are a variation
   * of its last move.
   */
  get record() {
    const { content, lastPlayed } = this;
    if (lastPlayed.parent && lastPlayed.children.length > 0)
      content.moves.splice(lastPlayed.ply, 0, bare(lastPlayed.move, lastPlayed.ply));
    return content;
  }

  /**
   * The game alone, without variations or remarks.
   * @returns {Content}
   */
  get bareGame() {
    const { variant, rules, position, clock, result } = this;
    const moves = this.lastPlayed.path.map((move, place) => bare(move, place + 1));
    return { variant, rules, position, clock, tags: [...this.tags], result, comment: "", moves };
  }

  /** The last move of the game itself. */
  get lastPlayed() {
    return this.root.step(this.details.played ?? Infinity);
  }

  /** @param {Node} node */
  isPlayed(node) {
    return node.branch === null && node.ply <= (this.details.played ?? Infinity);
  }

  /**
   * The move so many plies from the one on the board. The end of the game's own line is the game's end.
   * @param {number} plies
   */
  step(plies) {
    const { here, lastPlayed } = this;
    return plies === Infinity && this.isPlayed(here) ? lastPlayed : here.step(plies);
  }

  /** The names of White and Black, if it has either. */
  get players() {
    const names = [this.tags.get("White"), this.tags.get("Black")];
    return names.some(Boolean) ? names.map((name) => name ?? "?") : null;
  }

  /** Whether it holds anything that somebody could miss. A drill that was never tried does not. */
  get hasWork() {
    const { root, view, details } = this;
    const hasMoves = root.children.length + this.deleted.length > 0;
    if (view === "edit") return false;
    if (view === "practise") return hasMoves || Boolean(details.drill?.slips || details.drill?.retries?.length);
    return hasMoves || root.comment !== "" || this.position !== "start" || (details.source?.games.length ?? 0) > 1;
  }

  /** @param {Game} game */
  hasRulesOf({ rules }) {
    return JSON.stringify(this.rules) === JSON.stringify(rules);
  }

  /**
   * The parameters of a request about the position after a move.
   * @param {Node} node
   */
  query(node = this.here) {
    return { position: this.position, clock: this.clock, moves: node.path.join(" ") };
  }

  /**
   * The side that makes the move of this ply, which counts from 1.
   * @param {number} ply
   * @returns {Side}
   */
  sideOf(ply) {
    return (ply + this.#offset) % 2 ? "white" : "black";
  }

  /** 1 if Black has the first move. */
  get #offset() {
    return Number(this.position.split(" ")[1] === "b");
  }

  /**
   * A move's number, as in "3." or "3…".
   * @param {number} ply
   */
  number(ply) {
    return `${Math.ceil((ply + this.#offset) / 2)}${this.sideOf(ply) === "white" ? "." : "…"}`;
  }

  /**
   * Adds a move after the one on the board. In a game, that gives up the moves that were taken back.
   * @param {string} move
   */
  play(move) {
    this.here = this.here.grow([move]);
    if (this.view === "play") this.deleted = [];
  }

  /** @param {Node} node taken out, with all that follows it */
  delete(node) {
    const { parent } = node;
    if (!parent) return;
    this.deleted.push({ path: parent.path, moves: node.written() });
    parent.children.splice(parent.children.indexOf(node), 1);
    this.here = parent;
  }

  /** Brings back the line that was deleted last. */
  restore() {
    const line = this.deleted.pop();
    if (!line) return;
    const parent = this.root.grow(line.path);
    parent.merge(line.moves);
    this.here = parent.follow(line.moves.slice(0, 1).map(({ move }) => move));
  }
}
