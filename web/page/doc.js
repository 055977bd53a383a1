// A document: all that one view holds. The page has no other state that matters.

/** @import {Content, Game, Setup, Side, Value, Written} from "./api.js" */
import { Node } from "./tree.js";

/**
 * @typedef {"explore" | "edit" | "play" | "review" | "practise"} ViewName
 * @typedef {{position: string, clock: number}} Start
 *
 * What only one view keeps.
 * @typedef {object} Details
 * @property {{setup: Setup, phase: string, from: string}} [draft] a position being edited, and its document
 * @property {{side: Side, level: string, movers: string[]}} [match] `movers` have moved for the computer
 * @property {{file: string, game: number, games: string[], faults: string[], annotated: string[]}} [source]
 * @property {Drill} [drill]
 *
 * @typedef {{men: string, goal: string, value: Value, slips: number, hints: number, remark: string,
 *   retries?: Start[]}} Drill `retries` are the mistakes that are still to come
 */

const VERSION = 1;
export const VIEWS = ["explore", "edit", "play", "review", "practise"];

export const newId = () => [...crypto.getRandomValues(new Uint32Array(2))].map((part) => part.toString(36)).join("");

export class Doc {
  id = newId();
  changed = Date.now();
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
    const { version, id, view, changed, here, content, details, deleted } = JSON.parse(text);
    if (version > VERSION) throw new Error("it is from a newer version of this page");
    const texts = [id, content.variant, content.position, content.result, content.comment];
    const isSound = texts.every((text) => typeof text === "string") && content.rules && details;
    if (!isSound || !VIEWS.includes(view) || !Array.isArray(deleted)) throw new Error("it is damaged");
    // A document lists all its rules. One of Morabaraba that lacks the ban is of the game that is called twelve.
    if (content.variant === "morabaraba" && !("swing-ban" in content.rules)) content.variant = "twelve";
    const doc = Object.assign(new Doc(view, content, details), { id, changed: Number(changed), deleted });
    doc.here = doc.root.follow(here);
    return doc;
  }

  toString() {
    const { id, view, changed, content, details, deleted } = this;
    return JSON.stringify({ version: VERSION, id, view, changed, here: this.here.path, content, details, deleted });
  }

  /** @returns {Content} */
  get content() {
    const { variant, rules, position, clock, result, root } = this;
    const tags = [...this.tags];
    return { variant, rules, position, clock, tags, result, comment: root.comment, moves: root.written() };
  }

  /** Whether it holds anything that somebody could miss. */
  get hasWork() {
    const { root } = this;
    const hasMoves = root.children.length + this.deleted.length > 0;
    return this.view !== "edit" && (hasMoves || root.comment !== "" || this.position !== "start");
  }

  /**
   * The parameters of a request about the position after a move.
   * @param {Node} node
   */
  query(node = this.here) {
    return { position: this.position, clock: this.clock, moves: node.path.join(" ") };
  }

  /**
   * A move's number, as in "3." or "3…".
   * @param {number} ply
   */
  number(ply) {
    const half = ply + Number(this.position.includes(" b "));
    return `${Math.ceil(half / 2)}${half % 2 ? "." : "…"}`;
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
