// What stands around the board in every view: the tabs, the status line and the words beneath.

/** @import {App, Screen} from "./app.js" */
/** @import {ViewName} from "./doc.js" */
import { VIEWS } from "./doc.js";
import { button, part, say } from "./dom.js";
import * as store from "./store.js";
import { standing } from "./words.js";

/** @type {ViewName[]} */
const TABS = ["explore", "play", "review", "practise"];

/** On a small screen, the board may have scrolled out of sight. */
export const showBoard = () => part("left").scrollIntoView({ block: "nearest" });

/** @param {Screen} screen */
function usualStatus({ view, analysis, valued, hasFailed }) {
  if (!analysis) return { text: hasFailed ? "The position could not be loaded" : "Waiting…" };
  const text = standing(analysis, view.labelled && valued !== null);
  if (analysis.ending) return { text, isOver: true };
  if (valued || !view.labelled) return { text };
  return { text: `${text}: ${hasFailed ? "its value could not be loaded" : "looking it up…"}` };
}

export class Frame {
  /** @param {App} app */
  constructor(app) {
    this.app = app;
    for (const view of TABS) button(`tab-${view}`).onclick = () => app.act((signal) => this.#openTab(view, signal));
  }

  /**
   * A tab returns to its view's last document of this variant.
   * @param {ViewName} view
   * @param {AbortSignal} signal
   */
  async #openTab(view, signal) {
    const { app } = this;
    if (view === app.doc.view) return;
    await app.open(store.last(view, app.doc.variant) ?? app.views[view].blank(app.game), signal);
  }

  /** @param {Screen} screen */
  draw(screen) {
    const { doc, view, analysis } = screen;
    part("main").dataset.view = doc.view;
    for (const name of VIEWS) part(name).hidden = name !== doc.view;
    for (const name of TABS) {
      button(`tab-${name}`).ariaCurrent = String(name === (doc.view === "edit" ? "explore" : doc.view));
    }
    const { text, isOver = false } = view.status?.(screen) ?? usualStatus(screen);
    say("status", text);
    part("status").classList.toggle("over", isOver);
    const hasClock = analysis && analysis.limit !== null && doc.view !== "edit";
    say("clock", hasClock ? `Clock: ${analysis.clock} of ${analysis.limit} plies` : "");

    const aside = view.aside?.(screen);
    say("aside-text", aside?.text ?? "");
    say("aside-offer", aside?.offer?.label ?? "");
    button("aside-offer").hidden = !aside?.offer;
    button("aside-offer").onclick = aside?.offer?.take ?? null;
    part("aside").classList.toggle("filled", aside !== undefined);
  }
}
