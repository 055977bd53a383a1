// The variant and the house rules. Other rules make another document.
// The board's answer says which rules there are, so this file knows none by name.

/** @import {Game, RuleField, Rules as Values} from "./api.js" */
/** @import {App, Screen} from "./app.js" */
import { ask } from "./api.js";
import { Doc } from "./doc.js";
import { button, byId, html, offer, once, part, select } from "./dom.js";
import * as store from "./store.js";
import { capital, rulesInWords } from "./words.js";

/**
 * The input or menu for one rule.
 * @param {RuleField} field
 */
function controlFor({ key, kind, choices }) {
  if (kind === "switch") return html("input", { name: key, type: "checkbox" });
  if (kind === "number") return html("input", { name: key, type: "number", min: "0" });
  if (kind === "text") return html("input", { name: key, required: true });
  const options = choices.map(([value, words]) => html("option", { value, title: capital(words) }, capital(value)));
  return html("select", { name: key }, ...options);
}

/**
 * The value of a control's rule. An empty number is 0, which turns the rule off.
 * @param {HTMLInputElement | HTMLSelectElement} control
 */
function valueOf(control) {
  if (control instanceof HTMLInputElement && control.type === "checkbox") return String(control.checked);
  return control.value || "0";
}

export class Rules {
  #form = byId("rules-form", HTMLFormElement);
  /** @type {(HTMLInputElement | HTMLSelectElement)[]} */
  #controls = [];

  /**
   * @param {App} app
   * @param {string[]} variants
   */
  constructor(app, variants) {
    this.app = app;
    this.variants = variants;
    select("variant").onchange = () => app.act((signal) => this.#chooseVariant(select("variant").value, signal));
    button("rules-usual").onclick = () => this.#fill({ ...app.layout.rules, ...app.layout.usual_rules });
    this.#form.onsubmit = (event) => {
      event.preventDefault();
      app.act((signal) => this.#apply(signal));
    };
  }

  /**
   * Makes the form: a line for each switch, and then a row of the other rules.
   * @param {RuleField[]} fields
   */
  #build(fields) {
    const row = part("rules-fields");
    for (const field of fields) {
      const control = controlFor(field);
      this.#controls.push(control);
      if (field.kind === "switch") row.before(html("label", {}, control, ` ${field.label}`));
      else row.append(html("label", { className: "field" }, `${field.label} `, control));
    }
  }

  /** @param {Screen} screen */
  draw({ doc }) {
    const { layout } = this.app;
    once(this.#form, doc.id, () => {
      // A link may name a variant that a static site does not offer.
      offer(
        "variant",
        [...new Set([...this.variants, layout.variant])].map((name) => [name, capital(name)]),
      );
      select("variant").value = layout.variant;
      part("rules-words").textContent = rulesInWords(layout);
      document.title = `${layout.title} · Morris`;
      if (this.#controls.length === 0) this.#build(layout.form);
      this.#fill(layout.rules);
    });
  }

  /** @param {Values} rules */
  #fill(rules) {
    for (const control of this.#controls) {
      const value = rules[control.name] ?? "";
      if (control instanceof HTMLInputElement && control.type === "checkbox") control.checked = value === "true";
      else control.value = value;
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
    const typed = Object.fromEntries(this.#controls.map((control) => [control.name, valueOf(control)]));
    const { variant, rules } = await app.layoutOf({ variant: doc.variant, rules: typed }, signal);
    if (!doc.hasRulesOf({ variant, rules })) {
      const { next, left } = await this.#convert(doc, { variant, rules }, signal);
      await app.open(next, signal);
      if (left.length) app.notify(`under these rules ${left.join("; ")}. Recent games has it as it was`);
    }
    byId("rules", HTMLDetailsElement).open = false;
    part("rules-summary").focus();
  }

  /**
   * A copy of a document with all that stays legal under other rules, and words for what does not.
   * @param {Doc} doc
   * @param {Game} game
   * @param {AbortSignal} signal
   */
  async #convert(doc, game, signal) {
    const details = structuredClone(doc.details);
    if (doc.view === "edit") return { next: new Doc("edit", game, details), left: [] };
    const isDone = doc.view === "practise" || (doc.view === "play" && doc.result !== "*");
    if (isDone) {
      const left = doc.hasWork ? [`a new ${doc.view === "play" ? "game" : "drill"} begins in place of the last`] : [];
      return { next: this.app.views[doc.view].blank(game), left };
    }
    const reading = await ask(game, "document", { convert: true }, signal, { body: JSON.stringify(doc.record) });
    const next = new Doc(doc.view, reading, details);
    next.here = next.root.follow(doc.here.path);
    if (details.played !== undefined) details.played = next.root.follow(doc.lastPlayed.path).ply;
    delete details.of;
    return { next, left: reading.warnings };
  }
}
