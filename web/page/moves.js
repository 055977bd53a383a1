// The open document's tree of moves: reading it, stepping through it and editing it.

/** @import {App, Screen} from "./app.js" */
/** @import {Node} from "./tree.js" */
import { button, byId, enable, fill, html, part, refill } from "./dom.js";

/** @type {[string, string, number][]} A button, its key, and the plies that it steps. */
const STEPS = [
  ["step-first", "Home", -Infinity],
  ["step-back", "ArrowLeft", -1],
  ["step-forward", "ArrowRight", 1],
  ["step-last", "End", Infinity],
];

export class Moves {
  #comment = byId("comment", HTMLTextAreaElement);

  /** @param {App} app */
  constructor(app) {
    this.app = app;
    for (const [id, , plies] of STEPS) button(id).onclick = () => this.#visit(app.doc.step(plies), "replace");
    document.addEventListener("keydown", (event) => this.#key(event));
    this.#edits("promote", () => (app.doc.here.branch ? app.doc.here.promote() : "this is the main line already"));
    this.#edits("delete", () => this.#whyNotDelete() ?? app.doc.delete(app.doc.here));
    this.#edits("restore", () => app.doc.restore());
    this.#comment.oninput = () =>
      app.act(() => {
        app.doc.here.comment = this.#comment.value;
        app.commit("replace");
      });
  }

  #whyNotDelete() {
    const { doc } = this.app;
    if (!doc.here.parent) return "choose the first move to delete";
    const isFixed = doc.details.played !== undefined && doc.isPlayed(doc.here);
    return isFixed ? "the game stays as it was played; only variations can be deleted" : null;
  }

  /**
   * @param {string} id a button
   * @param {() => string | void} edit changes the tree, or says why not
   */
  #edits(id, edit) {
    button(id).onclick = () =>
      this.app.act(() => {
        const refusal = edit();
        if (refusal) this.app.notify(refusal);
        else this.app.commit();
      });
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const step = STEPS.find(([, key]) => key === event.key);
    const isTyping = event.target instanceof Element && event.target.matches("input, select, textarea");
    if (!step || isTyping || part("steps").hidden || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    button(step[0]).click();
  }

  /**
   * @param {Node} node
   * @param {"push" | "replace"} how
   */
  #visit(node, how) {
    if (node !== this.app.doc.here) this.app.act(() => this.app.go(node, how));
  }

  /** @param {Screen} screen */
  draw({ doc, view }) {
    const { here, root } = doc;
    for (const id of ["game", "steps"]) part(id).hidden = doc.view === "edit";
    for (const [id, , plies] of STEPS) enable(id, doc.step(plies) !== here);
    part("edits").hidden = !view.labelled;
    button("promote").hidden = doc.details.played !== undefined;
    enable("promote", here.branch !== null);
    enable("delete", this.#whyNotDelete() === null);
    button("restore").hidden = doc.deleted.length === 0;
    fill(this.#comment, here.comment, this.app.visit.key);

    const marks = [];
    for (let node = doc.lastPlayed; node.parent; node = node.parent) marks.push(view.markOf?.(node));
    const source = JSON.stringify([this.app.jumps, doc.id, doc.changed, here.path, marks]);
    refill(part("played"), source, () => {
      const [first] = root.children;
      const moves = first ? this.#line(first) : [html("span", { className: "quiet" }, "No moves yet.")];
      return [...remark(root.comment), ...moves, ...this.#after(doc.lastPlayed)];
    });
  }

  /**
   * The result, and any moves that were tried after the game's end.
   * @param {Node} last
   */
  #after(last) {
    const { result } = this.app.doc;
    const tried = last.children.map((child) => html("div", { className: "variation" }, ...this.#line(child)));
    return [...(result === "*" ? [] : [html("b", {}, result)]), ...tried];
  }

  /**
   * @param {Node} first
   * @returns {HTMLElement[]} its line, with the variations that branch from it
   */
  #line(first) {
    const { doc } = this.app;
    const { lastPlayed } = doc;
    const elements = remark(first.preface);
    let resumes = true;
    for (
      let node = /** @type {Node | undefined} */ (first);
      node;
      node = node === lastPlayed ? undefined : node.children[0]
    ) {
      const number = doc.number(node.ply);
      const label = resumes || doc.sideOf(node.ply) === "white" ? [html("span", { className: "quiet" }, number)] : [];
      elements.push(html("span", { className: "ply" }, ...label, this.#button(node)), ...remark(node.comment));
      const others =
        node.parent?.children[0] === node && node.parent !== lastPlayed ? node.parent.children.slice(1) : [];
      elements.push(...others.map((other) => html("div", { className: "variation" }, ...this.#line(other))));
      resumes = others.length > 0;
    }
    return elements;
  }

  /** @param {Node} node */
  #button(node) {
    const mark = node.mark || (this.app.view.markOf?.(node) ?? "");
    const className = mark.startsWith("?") ? "mistake" : "";
    const ariaCurrent = String(node === this.app.doc.here);
    return html("button", { className, ariaCurrent, onclick: () => this.#visit(node, "push") }, node.move + mark);
  }
}

/**
 * @param {string} text
 * @returns {HTMLElement[]}
 */
const remark = (text) => (text ? [html("span", { className: "comment" }, text)] : []);
