/** @import {Analysis, Game, Player, Ply, Side} from "./api.js" */
/** @import {App} from "./app.js" */
/** @import {Practise} from "./practise.js" */
/** @import {Node} from "./tree.js" */
import { ask } from "./api.js";
import { drawChart } from "./chart.js";
import { Doc, newId } from "./doc.js";
import { button, byId, input, keepFocus, offer, part, refill, select, tell } from "./dom.js";
import { isJudged, listPlayers, mistake, overall } from "./report.js";
import { recordOf } from "./share.js";
import * as store from "./store.js";
import { SIDES, capital } from "./words.js";

/** The server's limit. */
const MOST_BYTES = 1_000_000;

/**
 * The text that was opened last, and the variant of those of its games that name none.
 * @typedef {{id: string, text: string, variant: string}} File
 */

/** A game with its mistakes. Each better line is a variation of it. */
export class Review {
  labelled = true;
  /** @type {{key: string, plies: Ply[], players: Player[]} | null} */
  #report = null;
  #text = byId("review-text", HTMLTextAreaElement);
  #source = byId("review-source", HTMLDetailsElement);

  /**
   * @param {App} app
   * @param {string[]} variants
   * @param {Practise} practise
   */
  constructor(app, variants, practise) {
    this.app = app;
    this.practise = practise;
    offer("review-variant", variants.map((name) => [name, capital(name)]));
    button("review-go").onclick = () => app.act((signal) => this.#openText(this.#text.value, signal));
    button("review-all").onclick = () => app.act((signal) => this.#summariseFile(signal));
    button("play-review").onclick = () => app.act((signal) => app.open(new Doc("review", app.doc.content), signal));
    select("review-game").onchange = () => app.act((signal) => this.#chooseGame(signal));
    for (const side of SIDES) button(`retry-${side}`).onclick = () => app.act((signal) => this.#retry(side, signal));
    input("review-file").onchange = () => {
      const [file] = input("review-file").files ?? [];
      if (file) app.act(async (signal) => this.#openText(await decode(file), signal));
      input("review-file").value = "";
    };
  }

  /** @param {Game} game */
  blank(game) {
    return new Doc("review", game);
  }

  /**
   * @param {string} text
   * @param {AbortSignal} signal
   */
  async #openText(text, signal) {
    checkSize(new Blob([text]));
    const file = { id: newId(), text, variant: select("review-variant").value };
    await this.#openGame(file, 1, signal);
    store.write("file", JSON.stringify(file));
  }

  /**
   * @param {File} file
   * @param {number} game
   * @param {AbortSignal} signal
   */
  async #openGame({ id, text, variant }, game, signal) {
    const reading = await ask({ variant, rules: {} }, "document", { game }, signal, { body: text });
    const faults = [...(reading.error ? [`${reading.error}. The game is kept up to there`] : []), ...reading.warnings];
    const source = { file: id, game, games: reading.games, faults, annotated: [] };
    const isSame = (/** @type {Doc} */ { details }) => details.source?.file === id && details.source.game === game;
    await this.app.open(store.all().find(isSame) ?? new Doc("review", reading, { source }), signal);
  }

  /** @returns {File} that of the open document */
  #file() {
    const file = JSON.parse(store.read("file") ?? "null");
    if (file?.id === this.app.doc.details.source?.file) return file;
    throw new Error("only the file that was opened last is kept; open this one again for its other games");
  }

  /** @param {AbortSignal} signal */
  async #chooseGame(signal) {
    try {
      await this.#openGame(this.#file(), Number(select("review-game").value), signal);
    } finally {
      if (!signal.aborted) select("review-game").value = String(this.app.doc.details.source?.game);
    }
  }

  /** @param {AbortSignal} signal */
  async #summariseFile(signal) {
    const { text, variant } = this.#file();
    listPlayers((await ask({ variant, rules: {} }, "summary", {}, signal, { body: text })).players);
  }

  /**
   * @param {Side} side
   * @param {AbortSignal} signal
   */
  async #retry(side, signal) {
    const { doc, game } = this.app;
    const starts = [];
    for (const [index, ply] of this.#report?.plies.entries() ?? []) {
      if (!ply.mistake || ply.side !== side) continue;
      const { position, clock } = await ask(game, "analysis", { ...doc.query(doc.root.step(index)), values: false }, signal);
      starts.push({ position, clock });
    }
    await this.practise.retry(starts, signal);
  }

  opened() {
    const { doc } = this.app;
    if (doc.view !== "review") return;
    const { games = [], game = 1, faults = [] } = doc.details.source ?? {};
    offer("review-game", games.map((title, index) => [String(index + 1), games.length > 1 ? `${index + 1}. ${title}` : title]));
    select("review-game").value = String(game);
    select("review-game").hidden = games.length === 0;
    button("review-all").hidden = games.length < 2;
    tell("review-fault", faults.join(". "));
    this.#source.open = !doc.hasWork || faults.length > 0;
    this.#report = null;
    part("review-result").hidden = true;
  }

  /**
   * @param {Analysis} _
   * @param {AbortSignal} signal
   */
  async show(_, signal) {
    const { doc, generation } = this.app;
    const key = JSON.stringify([doc.id, doc.root.end.path, generation]);
    if (doc.root.children.length === 0) return keepFocus(() => (part("review-result").hidden = true));
    if (this.#report?.key !== key) {
      const body = await recordOf(doc, signal);
      const { plies } = await ask(doc, "review", {}, signal, { body });
      const { players } = await ask(doc, "summary", {}, signal, { body });
      this.#report = { key, plies, players };
      this.#annotate(plies);
      keepFocus(() => this.#list(plies, players));
    }
    drawChart(this.#report.plies, doc.here.branch ? null : doc.here.ply, (plies) => this.#visit((root) => root.step(Math.max(0, plies))));
  }

  /**
   * Marks each mistake and adds its better line, once: the user may have deleted it since.
   * @param {Ply[]} plies
   */
  #annotate(plies) {
    const { doc } = this.app;
    const { annotated } = (doc.details.source ??= { file: "", game: 1, games: [], faults: [], annotated: [] });
    const known = annotated.length;
    for (const [index, ply] of plies.entries()) {
      const node = doc.root.step(index + 1);
      if (!ply.mistake || annotated.includes(`${index} ${ply.move}`)) continue;
      annotated.push(`${index} ${ply.move}`);
      node.mark ||= ply.decisive ? "??" : "?";
      node.parent?.grow(ply.better);
    }
    if (annotated.length > known) this.app.save();
  }

  /**
   * @param {Ply[]} plies
   * @param {Player[]} players
   */
  #list(plies, players) {
    const row = (/** @type {Ply} */ ply, /** @type {number} */ index) => {
      const visit = () => this.#visit((root) => root.step(index));
      const visitBetter = () => this.#visit((root) => root.step(index).grow(ply.better).step(1 - ply.better.length));
      return ply.mistake ? mistake(ply, visit, visitBetter) : [];
    };
    tell("review-summary", overall(plies));
    refill(part("mistakes"), plies.flatMap(row));
    listPlayers(players);
    for (const side of SIDES) button(`retry-${side}`).hidden = !plies.some((ply) => ply.mistake && ply.side === side);
    part("review-verdicts").hidden = !plies.some(isJudged);
    part("review-result").hidden = false;
  }

  /** @param {(root: Node) => Node} find */
  #visit(find) {
    this.app.act(() => this.app.go(find(this.app.doc.root)));
    part("left").scrollIntoView({ block: "nearest" });
  }
}

/** @param {Blob} games */
function checkSize(games) {
  if (games.size > MOST_BYTES) throw new Error("the page takes up to 1 MB of games; `morris review` takes more");
}

/** @param {Blob} file */
async function decode(file) {
  checkSize(file);
  const bytes = await file.arrayBuffer();
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error("the file is not UTF-8 text, but perhaps Latin-1; save it as UTF-8 and open it again");
  }
}
