// The tables of a static site: how much of them this browser has, and what is on its way.

/** @import {Progress, Site} from "./api.js" */
/** @import {App} from "./app.js" */
import { button, byId, part, tell } from "./dom.js";
import { size } from "./words.js";

/** @param {Progress} progress */
function inWords({ kept, total, hasPage }) {
  if (kept < total)
    return `${size(kept)} of the ${size(total)} of tables are in this browser. The rest is fetched as it is needed`;
  if (hasPage) return "all tables are in this browser, so the board works offline";
  return "all tables are in this browser, but the page itself is not, so it still needs its host";
}

export class Pack {
  /** @type {Progress | null} */
  #progress = null;

  /**
   * @param {App} app
   * @param {Site} site
   */
  constructor(app, site) {
    button("tables-cancel").hidden = true;
    button("fetching-cancel").onclick = () => site.cancel();
    // It goes on while the user plays, and so is no action that the next one ends.
    button("tables-keep").onclick = () => this.#keepAll(app, site);
    site.watch((progress) => {
      this.#progress = progress;
      app.update();
    });
  }

  /** @type {string | null} */
  #fault = null;
  #isKeeping = false;

  /**
   * @param {App} app
   * @param {Site} site
   */
  async #keepAll(app, site) {
    if (this.#isKeeping) return;
    this.#isKeeping = true;
    this.#fault = null;
    app.update();
    await site.keepAll().catch((error) => (this.#fault = error.message));
    this.#isKeeping = false;
    app.update();
  }

  draw() {
    const progress = this.#progress;
    if (!progress) return;
    const { kept, total, hasPage, fetching } = progress;
    byId("tables-bar", HTMLProgressElement).value = kept / total;
    part("tables-progress").hidden = false;
    button("tables-keep").hidden = kept === total && hasPage;
    tell("tables-built", inWords(progress));
    tell("tables-note", this.#isKeeping ? "fetching and checking every file…" : this.#fault);
    part("fetching").hidden = !fetching;
    tell("fetching-text", fetching && `fetching tables: ${size(fetching.done)} of ${size(fetching.size)}`);
  }
}
