// The variant and the house rules. Other rules make another document.
// The board's answer says which rules there are, so this file knows none by name.

/** @import {RuleField, Rules as Values} from "./api.js" */
/** @import {App} from "./app.js" */
import { ask } from "./api.js";
import { Doc } from "./doc.js";
import { button, byId, html, offer, part, select, tell } from "./dom.js";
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
    offer("variant", variants.map((name) => [name, capital(name)]));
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

  opened() {
    const { layout } = this.app;
    select("variant").value = layout.variant;
    part("rules-words").textContent = rulesInWords(layout);
    document.title = `${layout.title} · Morris`;
    if (this.#controls.length === 0) this.#build(layout.form);
    this.#fill(layout.rules);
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
