// What tables the server has, and building more.

/** @import {Building, Built, Offer} from "./api.js" */
/** @import {App, Due, Screen} from "./app.js" */
/** @import {Practise} from "./practise.js" */
import { ask, pause } from "./api.js";
import { button, byId, html, part, refill, tell } from "./dom.js";
import { attempt } from "./store.js";
import { counted, duration, size } from "./words.js";

const POLL_MS = 1500;
/** @type {Record<string, string>} The options of `morris build` for each part. */
const OPTIONS = { endgames: " --phase moving --max-total 9", outcomes: " --no-distances" };

/** @param {Built | null} built */
function inWords(built) {
  if (!built) return "nothing is built for these rules yet";
  const parts = [];
  if (built.tables)
    parts.push(`${built.covers} (${counted(built.tables, "table", "tables")}, ${built.with_distances} with distances)`);
  if (built.pack) parts.push(`a pack of ${built.pack}`);
  for (const [limit, { tables, covers }] of Object.entries(built.limits)) {
    if (tables) parts.push(`${covers} under the move limit \`${limit}\``);
  }
  for (const [limit, { pack }] of Object.entries(built.limit_packs)) {
    if (pack) parts.push(`a pack of ${pack} under the move limit \`${limit}\``);
  }
  return parts.length
    ? `built, in ${size(built.bytes)}: ${parts.join("; ")}`
    : "no table is finished for these rules yet";
}

export class Tables {
  #box = byId("tables", HTMLDetailsElement);
  /** @type {Set<string>} What the box has opened itself for. It does that once for each. */
  #openedFor = new Set();
  /** @type {Map<string, string>} The last stamp of each game. */
  #stamps = new Map();
  /** The game that the server was asked about last. */
  #watched = "";
  /** @type {Building | null} */
  #building = null;
  /** The key for builds. It lasts as long as this tab, and never enters its address. */
  #key = attempt(() => sessionStorage.getItem("morris:key")) ?? undefined;

  /**
   * @param {App} app
   * @param {Practise} practise
   */
  constructor(app, practise) {
    this.app = app;
    this.practise = practise;
    this.#box.ontoggle = () => app.update();
    button("tables-cancel").onclick = () => this.#order("DELETE", {});
    this.#watch();
  }

  /** @param {string} key */
  useKey(key) {
    this.#key = key;
    attempt(() => sessionStorage.setItem("morris:key", key));
    this.#box.open = true;
  }

  draw() {
    const { running = false, game = "", done = 0, error = null } = this.#building ?? {};
    const listed = this.#box.open ? this.app.want("tables", {}).value : undefined;
    const offers = running ? [] : (listed?.offers ?? []);
    tell("tables-built", listed && inWords(listed.built));
    refill(part("offers"), JSON.stringify([offers, this.app.game, this.#key]), () =>
      offers.map((offer) => this.#offer(offer)),
    );
    const needsKey = !this.#key && offers.some(({ refusal }) => !refusal);
    tell(
      "tables-key",
      needsKey ? "to build from this page, open the link with the key that `morris serve` prints" : null,
    );
    byId("tables-bar", HTMLProgressElement).value = done;
    part("tables-progress").hidden = !running;
    button("tables-cancel").hidden = !this.#key;
    // How a build ended is news only under its own game, while some of it is still missing.
    const isNews =
      this.#building?.is_of_this_game && this.#watched === JSON.stringify(this.app.game) && offers.length > 0;
    tell("tables-note", running ? `building ${game}: ${Math.floor(100 * done)}%` : isNews ? error : null);
  }

  /**
   * @param {Screen} screen
   * @returns {Due}
   */
  due({ doc, view, valued }) {
    const game = JSON.stringify(this.app.game);
    if (this.#watched !== game) {
      return () => {
        this.#watched = game;
        this.#building &&= { ...this.#building, is_of_this_game: false };
        this.#look();
        this.app.update();
      };
    }
    let lack = null;
    if (view.labelled && valued?.value === "unknown") lack = "values";
    if (doc.view === "practise" && this.practise.lacksTables) lack = game;
    if (!lack || this.#openedFor.has(lack)) return undefined;
    return () => {
      this.#openedFor.add(lack);
      this.#box.open = true;
      this.app.update();
    };
  }

  /** @param {Offer} offer */
  #offer({ part, title, disk_bytes, seconds, refusal }) {
    const cost = `About ${duration(seconds)} and ${size(disk_bytes)}.`;
    const words = html(
      "span",
      {},
      title,
      html("span", { className: "quiet" }, refusal ? `${cost} It does not fit: ${refusal.split(". ")[0]}.` : cost),
    );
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
    this.app.act(async (signal) =>
      this.#report(game, await ask(game, "build", query, signal, { method, key: this.#key })),
    );
  }

  async #watch() {
    for (;;) {
      await pause(POLL_MS);
      if (!document.hidden) await this.#look();
    }
  }

  /** Asks how the build goes, and whether the game's tables have changed. */
  async #look() {
    const { game } = this.app;
    const building = await ask(game, "build", {}, new AbortController().signal, { method: "GET" }).catch(() => null);
    if (building) this.#report(game, building);
  }

  /**
   * @param {App["game"]} game
   * @param {Building} building
   */
  #report(game, building) {
    const name = JSON.stringify(game);
    if (name !== this.#watched) return;
    const hasChanged = (this.#stamps.get(name) ?? building.stamp) !== building.stamp;
    const hasEnded = this.#building?.running && !building.running;
    const isSame = JSON.stringify(building) === JSON.stringify(this.#building);
    this.#stamps.set(name, building.stamp);
    this.#building = building;
    if (hasChanged || hasEnded) this.app.tablesChanged();
    else if (!isSame) this.app.update();
  }
}
