// The documents that this browser keeps.

/** @import {App} from "./app.js" */
/** @import {Doc} from "./doc.js" */
import { button, html, part, refill } from "./dom.js";
import * as store from "./store.js";
import { capital, counted } from "./words.js";

/** How many more are listed at a time. */
const PAGE = 8;

/** @param {Doc} doc */
function describe({ view, variant, tags, result, root, changed }) {
  const players = tags.has("White") || tags.has("Black") ? `${tags.get("White") ?? "?"} – ${tags.get("Black") ?? "?"}` : "";
  const title = players || root.end.path.slice(0, 5).join(" ") || "A position";
  const when = new Date(changed).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const facts = [capital(view), capital(variant), counted(root.end.ply, "ply", "plies"), when];
  return { title: result === "*" ? title : `${title}, ${result}`, facts: facts.join(" · ") };
}

export class Recent {
  #listed = PAGE;
  /** @type {Doc[]} */
  #removed = [];

  /** @param {App} app */
  constructor(app) {
    this.app = app;
    button("recent-more").onclick = () => {
      this.#listed += PAGE;
      this.opened();
    };
    button("recent-restore").onclick = () => {
      for (const doc of this.#removed.splice(-1)) store.save(doc);
      this.opened();
    };
  }

  opened() {
    const others = store.all().filter(({ id }) => id !== this.app.doc.id);
    const rows = others.slice(0, this.#listed).map((doc) => this.#row(doc));
    refill(part("recent-list"), rows.length ? rows : [html("li", { className: "quiet" }, "Games that you leave are kept here.")]);
    const hadFocus = ["recent-more", "recent-restore"].map(button).find((button) => button === document.activeElement);
    button("recent-more").hidden = others.length <= this.#listed;
    button("recent-restore").hidden = this.#removed.length === 0;
    if (hadFocus?.hidden) part("recent-summary").focus();
  }

  /** @param {Doc} doc */
  #row(doc) {
    const { title, facts } = describe(doc);
    const open = () => this.app.act((signal) => this.app.open(store.load(doc.id) ?? doc, signal));
    const remove = () => {
      store.remove(doc);
      this.#removed.push(doc);
      this.opened();
    };
    return html(
      "li",
      {},
      html("button", { className: "open", onclick: open }, title, html("span", { className: "quiet" }, facts)),
      html("button", { ariaLabel: `Remove ${title}`, onclick: remove }, "×"),
    );
  }
}
