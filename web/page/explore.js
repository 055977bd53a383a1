/** @import {Game} from "./api.js" */
/** @import {App, Screen} from "./app.js" */
import { ask } from "./api.js";
import { Doc } from "./doc.js";
import { button, fill, input, part } from "./dom.js";

/** Any position, with every move's value. */
export class Explore {
  labelled = true;

  /** @param {App} app */
  constructor(app) {
    this.app = app;
    part("position-form").onsubmit = (event) => {
      event.preventDefault();
      app.act((signal) => this.load(input("position").value, signal));
    };
    button("explore-start").onclick = () => app.act((signal) => app.open(this.blank(app.game), signal));
  }

  /** @param {Game} game */
  blank(game) {
    return new Doc("explore", game);
  }

  /**
   * Opens a position, with any moves after it, unless it is the one on the board.
   * @param {string} position
   * @param {AbortSignal} signal
   */
  async load(position, signal) {
    const { app } = this;
    if (app.doc.view === "explore" && position.trim() === app.analysis?.position) return;
    const reading = await ask(app.game, "document", { position }, signal);
    const doc = new Doc("explore", { ...reading, result: "*" });
    doc.here = doc.root.end;
    await app.open(doc, signal);
    app.notify(reading.warnings[0]);
  }

  /** @param {Screen} screen */
  draw({ doc, analysis }) {
    fill(input("position"), analysis?.position ?? "", doc.id);
  }
}
