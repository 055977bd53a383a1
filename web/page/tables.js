// What tables there are, and getting more: by a build on the server, or from a static site.

/** @import {Analysis, Building, Built, Offer, Site} from "./api.js" */
/** @import {App} from "./app.js" */
import { Latest } from "./activity.js";
import { ask, pause } from "./api.js";
import { site } from "./backend.js";
import { button, byId, html, part, refill, tell } from "./dom.js";
import { counted, duration, size } from "./words.js";

const POLL_MS = 1500;
/** @type {Record<string, string>} The options of `morris build` for each part. */
const OPTIONS = { endgames: " --phase moving --max-total 9", outcomes: " --no-distances" };

/** @param {Built | null} built */
function inWords(built) {
  if (built?.pack && built.pack !== built.covers) return `there is a pack of ${built.pack}, which has no distances`;
  if (!built) return "nothing is built for these rules yet";
  if (built.tables === 0) return `there are no ordinary tables for these rules yet (${size(built.bytes)} of other files)`;
  const tables = `${counted(built.tables, "table", "tables")}, ${built.with_distances} with distances`;
  return `built: ${built.covers} (${tables}, ${size(built.bytes)})`;
}

export class Tables {
  #box = byId("tables", HTMLDetailsElement);
  #bar = byId("tables-bar", HTMLProgressElement);
  #listing = new Latest();
  #command = new Latest();
  #hasOpened = false;
  /** @type {Map<string, string>} The last stamp of each game. */
  #stamps = new Map();
  #isBuilding = false;

  /** @param {App} app */
  constructor(app) {
    this.app = app;
    if (site) this.#watchSite(site);
    else this.#watchServer();
  }

  /** The key for builds. It lasts as long as this tab, and never enters its address. */
  get #key() {
    return this.#given ?? attempt(() => sessionStorage.getItem("morris:key")) ?? undefined;
  }

  /** @type {string | undefined} */
  #given;

  /** @param {string | null} key */
  useKey(key) {
    if (!key) return;
    this.#given = key;
    attempt(() => sessionStorage.setItem("morris:key", key));
    this.open();
  }

  open() {
    this.#hasOpened = true;
    this.#box.open = true;
    this.#relist();
  }

  opened() {
    if (!site) this.#look();
    this.#relist();
  }

  #relist() {
    if (!site && this.#box.open) this.#listing.run((signal) => this.#list(signal));
  }

  /** @param {Analysis} analysis */
  show(analysis) {
    if (!this.#hasOpened && this.app.view.labelled && analysis.value === "unknown") this.open();
  }

  /** @param {AbortSignal} signal */
  async #list(signal) {
    const { built, offers } = await ask(this.app.game, "tables", {}, signal);
    tell("tables-built", inWords(built));
    refill(part("offers"), this.#isBuilding ? [] : offers.map((offer) => this.#offer(offer)));
    const needsKey = !this.#key && offers.some(({ refusal }) => !refusal);
    tell("tables-key", needsKey ? "to build from this page, open the link with the key that `morris serve` prints" : null);
  }

  /** @param {Offer} offer */
  #offer({ part, title, disk_bytes, seconds, refusal }) {
    const cost = `About ${duration(seconds)} and ${size(disk_bytes)}.`;
    const words = html("span", {}, title, html("span", { className: "quiet" }, refusal ? `${cost} It does not fit: ${refusal.split(". ")[0]}.` : cost));
    if (refusal) return html("li", {}, words);
    if (!this.#key) words.append(html("code", {}, `${this.app.layout.build}${OPTIONS[part] ?? ""}`));
    const onclick = () => this.#order("POST", { part });
    return html("li", {}, words, this.#key ? html("button", { ariaLabel: `Build: ${title}`, onclick }, "Build") : "");
  }

  /**
   * @param {string} method
   * @param {Record<string, string>} query
   */
  #order(method, query) {
    const { game } = this.app;
    this.#command.run(async (signal) => this.#report(await ask(game, "build", query, signal, { method, key: this.#key })));
  }

  async #watchServer() {
    this.#box.ontoggle = () => this.#relist();
    button("tables-cancel").onclick = () => this.#order("DELETE", {});
    for (;;) {
      await pause(POLL_MS);
      if (!document.hidden) await this.#look();
    }
  }

  /** Asks how the build goes, and whether the game's tables have changed. */
  async #look() {
    const { game } = this.app;
    const name = JSON.stringify(game);
    const building = await ask(game, "build", {}, new AbortController().signal, { method: "GET" }).catch(() => null);
    if (!building) return;
    const known = this.#stamps.get(name) ?? building.stamp;
    this.#stamps.set(name, building.stamp);
    this.#report(building);
    if (known !== building.stamp) {
      this.app.tablesChanged();
      this.#relist();
    }
  }

  /** @param {Building} building */
  #report({ running, game, done, error }) {
    const hasChanged = running !== this.#isBuilding;
    this.#isBuilding = running;
    this.#bar.value = done;
    if (!running && part("tables-progress").contains(document.activeElement)) part("tables-summary").focus();
    part("tables-progress").hidden = !running;
    button("tables-cancel").hidden = !this.#key;
    tell("tables-note", running ? `building ${game}: ${Math.floor(100 * done)}%` : error);
    if (hasChanged) this.#relist();
  }

  /** @param {Site} site */
  #watchSite(site) {
    button("tables-cancel").hidden = true;
    button("tables-keep").onclick = () => this.#command.run(() => site.keepAll());
    site.watch((kept, total, isFetching) => {
      this.#bar.value = kept / total;
      part("tables-progress").hidden = false;
      if (kept === total && button("tables-keep") === document.activeElement) part("tables-summary").focus();
      button("tables-keep").hidden = kept === total;
      const words = `${size(kept)} of the ${size(total)} of tables are in this browser. The rest is fetched as it is needed`;
      tell("tables-built", kept === total ? "all tables are in this browser, so the board works offline" : words);
      tell("fetching", isFetching ? `fetching tables: ${size(kept)} of ${size(total)}` : null);
    });
  }
}

/**
 * A browser may refuse its storage altogether.
 * @template T
 * @param {() => T} access
 */
function attempt(access) {
  try {
    return access();
  } catch {
    return null;
  }
}
