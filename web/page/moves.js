// The open document's tree of moves: reading it, stepping through it and editing it.

/** @import {Analysis} from "./api.js" */
/** @import {App} from "./app.js" */
/** @import {Node} from "./tree.js" */
import { button, byId, enable, html, input, part, refill, tell } from "./dom.js";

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
    for (const [id, , plies] of STEPS) button(id).onclick = () => this.#visit(app.doc.here.step(plies), "replace");
    document.addEventListener("keydown", (event) => this.#key(event));
    part("typed").onsubmit = (event) => {
      event.preventDefault();
      app.act((signal) => app.mover.playTyped(input("typed-move").value, signal));
    };
    this.#edits("promote", () => (app.doc.here.branch ? app.doc.here.promote() : "this is the main line already"));
    this.#edits("delete", () => (app.doc.here.parent ? app.doc.delete(app.doc.here) : "choose the first move to delete"));
    this.#edits("restore", () => app.doc.restore());
    this.#comment.oninput = () => {
      app.doc.here.comment = this.#comment.value;
      app.save();
    };
  }

  /**
   * @param {string} id a button
   * @param {() => string | void} edit changes the tree, or says why not
   */
  #edits(id, edit) {
    button(id).onclick = () =>
      this.app.act(() => {
        const refusal = edit();
        if (refusal) tell("notice", refusal);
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

  changed() {
    const { doc, view } = this.app;
    const { here, root } = doc;
    for (const id of ["game", "steps"]) part(id).hidden = doc.view === "edit";
    for (const [id, , plies] of STEPS) enable(id, here.step(plies) !== here);
    part("edits").hidden = !view.labelled;
    enable("promote", here.branch !== null);
    enable("delete", here !== root);
    button("restore").hidden = doc.deleted.length === 0;
    if (this.#comment.value !== here.comment) this.#comment.value = here.comment;

    const list = part("played");
    const [first] = root.children;
    refill(list, [...remark(root.comment), ...(first ? this.#line(first) : [html("span", { className: "quiet" }, "No moves yet.")])]);
    if (doc.result !== "*") list.append(html("b", {}, doc.result));
    const current = list.querySelector("[aria-current=true]");
    if (current instanceof HTMLElement) list.scrollTop = current.offsetTop - list.clientHeight / 2;
  }

  /** @param {Analysis} analysis */
  show({ clock, limit }) {
    part("clock").textContent = limit === null ? "" : `Clock: ${clock} of ${limit} plies`;
  }

  /**
   * @param {Node} first
   * @returns {HTMLElement[]} its line, with the variations that branch from it
   */
  #line(first) {
    const { doc } = this.app;
    const elements = remark(first.preface);
    let resumes = true;
    for (let node = /** @type {Node | undefined} */ (first); node; node = node.children[0]) {
      const number = doc.number(node.ply);
      const label = resumes || number.endsWith(".") ? [html("span", { className: "quiet" }, number)] : [];
      elements.push(html("span", { className: "ply" }, ...label, this.#button(node)), ...remark(node.comment));
      const others = node.parent?.children[0] === node ? node.parent.children.slice(1) : [];
      elements.push(...others.map((other) => html("div", { className: "variation" }, ...this.#line(other))));
      resumes = others.length > 0;
    }
    return elements;
  }

  /** @param {Node} node */
  #button(node) {
    const className = node.mark.startsWith("?") ? "mistake" : "";
    const ariaCurrent = String(node === this.app.doc.here);
    return html("button", { className, ariaCurrent, onclick: () => this.#visit(node, "push") }, node.move + node.mark);
  }
}

/**
 * @param {string} text
 * @returns {HTMLElement[]}
 */
const remark = (text) => (text ? [html("span", { className: "comment" }, text)] : []);
