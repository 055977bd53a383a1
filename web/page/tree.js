/** @import {Written} from "./api.js" */

/** A move in a tree of moves. Its first child continues the main line. The root has no move. */
export class Node {
  /** @type {Node[]} */
  children = [];
  mark = "";
  comment = "";
  preface = "";

  /**
   * @param {Node | null} parent
   * @param {string} move
   */
  constructor(parent = null, move = "") {
    this.parent = parent;
    this.move = move;
    /** @type {number} */
    this.ply = parent ? parent.ply + 1 : 0;
  }

  /** The moves from the root to here. */
  get path() {
    const moves = [];
    for (let node = /** @type {Node} */ (this); node.parent; node = node.parent) moves.push(node.move);
    return moves.reverse();
  }

  /** The last move of the line that goes on from here. */
  get end() {
    return this.step(Infinity);
  }

  /**
   * The move that begins the innermost variation that this one is in; none in the main line.
   * @returns {Node | null}
   */
  get branch() {
    let node = /** @type {Node} */ (this);
    while (node.parent?.children[0] === node) node = node.parent;
    return node.parent ? node : null;
  }

  /** @param {number} plies back, if negative; as far as the line goes */
  step(plies) {
    let node = /** @type {Node} */ (this);
    for (let left = Math.abs(plies); left > 0; left--) {
      const next = plies < 0 ? node.parent : node.children[0];
      if (!next) break;
      node = next;
    }
    return node;
  }

  /** @param {string[]} moves followed as far as the tree has them */
  follow(moves) {
    let node = /** @type {Node} */ (this);
    for (const move of moves) {
      const next = node.children.find((child) => child.move === move);
      if (!next) break;
      node = next;
    }
    return node;
  }

  /** @param {string[]} moves added where the tree lacks them */
  grow(moves) {
    let node = /** @type {Node} */ (this);
    for (const move of moves) {
      const known = node.children.find((child) => child.move === move);
      const next = known ?? new Node(node, move);
      if (!known) node.children.push(next);
      node = next;
    }
    return node;
  }

  /** Makes the line through this move the main one. */
  promote() {
    for (let node = this.branch; node?.parent; node = node.branch) {
      const { children } = node.parent;
      children.unshift(...children.splice(children.indexOf(node), 1));
    }
  }

  /**
   * This move and all that follow it, as the API lists them.
   * @returns {Written[]}
   */
  written() {
    const list = [];
    const open = [/** @type {Node} */ (this)];
    for (let node = open.pop(); node; node = open.pop()) {
      const { ply, move, mark, comment, preface } = node;
      if (node.parent) list.push({ ply, move, mark, comment, preface });
      open.push(...[...node.children].reverse());
    }
    return list;
  }

  /** @param {Written[]} list moves that follow this one, to be merged into the tree */
  merge(list) {
    const line = [/** @type {Node} */ (this)];
    for (const { ply, move, mark, comment, preface } of list) {
      const parent = line[ply - this.ply - 1];
      if (!parent || typeof move !== "string") throw new Error("its moves are damaged");
      const node = parent.grow([move]);
      node.mark ||= String(mark);
      node.preface ||= String(preface);
      if (!node.comment.includes(comment)) node.comment = `${node.comment} ${comment}`.trim();
      line.splice(ply - this.ply, Infinity, node);
    }
  }
}
