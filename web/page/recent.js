// The documents that this browser keeps.

/** @import {App} from "./app.js" */
/** @import {Doc} from "./doc.js" */
import { dateOf } from "./doc.js";
import { button, download, html, once, part, refill } from "./dom.js";
import { Failure } from "./failure.js";
import { showBoard } from "./frame.js";
import { recordOf } from "./share.js";
import * as store from "./store.js";
import { capital, counted } from "./words.js";

/** How many more are listed at a time. */
const PAGE = 8;

/** @param {Doc} doc */
function describe({ view, variant, words, players, result, lastPlayed, changed }) {
  const title = players?.join(" – ") || lastPlayed.path.slice(0, 5).join(" ") || "A position";
  const when = new Date(changed).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const facts = [capital(view), words || capital(variant), counted(lastPlayed.ply, "ply", "plies"), when];
  return { title: result === "*" ? title : `${title}, ${result}`, facts: facts.join(" · ") };
}

/** The stored documents with work in them, the last changed first. Copies of one game go together. */
function games() {
  /** @type {Map<string, [Doc, ...Doc[]]>} */
  const copies = new Map();
  for (const doc of store.all().filter((doc) => doc.hasWork)) {
    const key = JSON.stringify([
      doc.view,
      doc.content,
      doc.deleted,
      doc.details.source?.games,
      doc.details.source?.game,
    ]);
    copies.set(key, [...(copies.get(key) ?? []), doc]);
  }
  return [...copies.values()];
}

export class Recent {
  #listed = PAGE;
  /** @type {(() => void)[]} Each brings back a game that was removed. */
  #restorers = [];
  /** Counts the changes of the list, besides those of the open document. */
  #changes = 0;

  /** @param {App} app */
  constructor(app) {
    this.app = app;
    button("recent-more").onclick = () => this.#change(() => (this.#listed += PAGE));
    button("recent-restore").onclick = () => this.#change(() => this.#restorers.pop()?.());
    button("recent-save").onclick = () => app.act(() => this.#saveAll());
  }

  storageChanged() {
    this.#changes += 1;
  }

  /** @param {() => void} change */
  #change(change) {
    this.app.act(() => {
      change();
      this.#changes += 1;
    });
  }

  /** A file that was asked for is saved, whatever the user does next. */
  async #saveAll() {
    const { signal } = new AbortController();
    const records = [];
    const faults = [];
    for (const [doc] of games()) {
      try {
        records.push(await recordOf(doc, signal));
      } catch (error) {
        if (!(error instanceof Failure) || error.isWorthAnotherTry) throw error;
        faults.push(`${describe(doc).title} (${error.message})`);
      }
    }
    if (records.length) download(`morris-games-${dateOf(Date.now()).replaceAll(".", "-")}.pgn`, records.join("\n"));
    else this.app.notify("there is no game to save yet");
    if (faults.length) this.app.warn(`these games could not be saved: ${faults.join("; ")}`);
  }

  draw() {
    const { id } = this.app.doc;
    const key = `${id} ${this.#changes}`;
    once(part("recent"), key, () => {
      const others = games().filter((copies) => !copies.some((doc) => doc.id === id));
      const rows = others.slice(0, this.#listed).map((copies) => this.#row(copies));
      const none = html("li", { className: "quiet" }, "Games that you leave are kept here.");
      refill(part("recent-list"), key, () => (rows.length ? rows : [none]));
      button("recent-more").hidden = others.length <= this.#listed;
      button("recent-restore").hidden = this.#restorers.length === 0;
    });
  }

  /** @param {[Doc, ...Doc[]]} copies */
  #row(copies) {
    const { app } = this;
    const [doc] = copies;
    const { title, facts } = describe(doc);
    const open = () => app.act((signal) => app.open(store.load(doc.id) ?? doc, signal).then(showBoard));
    const remove = () => this.#change(() => this.#restorers.push(store.remove(copies)));
    return html(
      "li",
      {},
      html("button", { className: "open", onclick: open }, title, html("span", { className: "quiet" }, facts)),
      html("button", { ariaLabel: `Remove ${title}`, onclick: remove }, "×"),
    );
  }
}
