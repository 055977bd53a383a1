// The variant and the house rules. Other rules make another document.

/** @import {Rules as Values} from "./api.js" */
/** @import {App} from "./app.js" */
import { ask } from "./api.js";
import { Doc } from "./doc.js";
import { button, byId, offer, part, select, tell } from "./dom.js";
import * as store from "./store.js";
import { capital, rulesInWords } from "./words.js";

export class Rules {
  #form = byId("rules-form", HTMLFormElement);

  /**
   * @param {App} app
   * @param {string[]} variants
   */
  constructor(app, variants) {
    this.app = app;
    offer("variant", variants.map((name) => [name, capital(name)]));
    select("variant").onchange = () => app.act((signal) => this.#chooseVariant(select("variant").value, signal));
    button("rules-usual").onclick = () => this.#fill({ ...app.layout.rules, ...app.layout.usual_rules });
    this.#form.onsubmit = (event) => {
      event.preventDefault();
      app.act((signal) => this.#apply(signal));
    };
  }

  get #fields() {
    return [...this.#form.querySelectorAll("input")];
  }

  opened() {
    const { layout } = this.app;
    select("variant").value = layout.variant;
    part("rules-words").textContent = rulesInWords(layout);
    document.title = `${layout.title} · Morris`;
    this.#fill(layout.rules);
  }

  /** @param {Values} rules */
  #fill(rules) {
    for (const field of this.#fields) {
      if (field.type === "checkbox") field.checked = rules[field.name] === field.value;
      else field.value = rules[field.name] ?? "";
    }
  }

  /**
   * @param {string} variant
   * @param {AbortSignal} signal
   */
  async #chooseVariant(variant, signal) {
    const { app } = this;
    const view = app.doc.view === "edit" ? "explore" : app.doc.view;
    try {
      const { rules } = await app.layoutOf({ variant, rules: {} }, signal);
      await app.open(store.last(view, variant) ?? app.views[view].blank({ variant, rules }), signal);
    } finally {
      if (!signal.aborted) select("variant").value = app.doc.variant;
    }
  }

  /** @param {AbortSignal} signal */
  async #apply(signal) {
    const { app } = this;
    const { doc } = app;
    const valueOf = (/** @type {HTMLInputElement} */ field) =>
      field.type === "checkbox" && !field.checked ? (field.dataset.off ?? "false") : field.value || "0";
    const typed = Object.fromEntries(this.#fields.map((field) => [field.name, valueOf(field)]));
    const { variant, rules } = await app.layoutOf({ variant: doc.variant, rules: typed }, signal);
    if (JSON.stringify(rules) !== JSON.stringify(doc.rules)) {
      let next = app.views[doc.view].blank({ variant, rules });
      if (app.view.labelled && doc.hasWork) {
        const reading = await ask(next, "document", doc.query(doc.here.end), signal);
        next = new Doc(doc.view, { ...reading, position: doc.position, tags: [...doc.tags], result: "*" });
        next.here = next.root.step(doc.here.ply);
        tell("notice", reading.error && `under these rules the game stops at ${reading.error}`);
      }
      await app.open(next, signal);
    }
    byId("rules", HTMLDetailsElement).open = false;
    part("rules-summary").focus();
  }
}
