/** @import {Game, Ply} from "./api.js" */
/** @import {App, Aside, Screen} from "./app.js" */
/** @import {Practise} from "./practise.js" */
/** @import {Node} from "./tree.js" */
import { ask, askText } from "./api.js";
import { drawChart } from "./chart.js";
import { Doc } from "./doc.js";
import { button, byId, input, offer, once, part, refill, select, tell } from "./dom.js";
import { showBoard } from "./frame.js";
import { caption, isJudged, lessonOf, listPlayers, markOf, mistake, nameOf, overall } from "./report.js";
import * as store from "./store.js";

/** The server's limit. */
const MOST_BYTES = 1_000_000;

/** A game with its mistakes. Its moves are fixed, and whatever else is played is a variation. */
export class Review {
  labelled = true;
  #text = byId("review-text", HTMLTextAreaElement);
  #source = byId("review-source", HTMLDetailsElement);

  /**
   * @param {App} app
   * @param {Practise} practise
   */
  constructor(app, practise) {
    this.app = app;
    this.practise = practise;
    this.#text.value = store.read("text") ?? "";
    this.#text.oninput = () => app.act(() => store.write("text", this.#text.value.slice(0, MOST_BYTES)));
    button("review-go").onclick = () => app.act((signal) => this.#openText(this.#text.value, signal));
    button("review-all").onclick = () => app.act(() => this.#toggleReport());
    select("review-game").onchange = () => {
      const game = Number(select("review-game").value);
      app.act((signal) => this.#chooseGame(game, signal));
    };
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
   * Opens the review of a game that was played here. The same moves have only one.
   * @param {Doc} played
   * @param {AbortSignal} signal
   */
  openPlayed(played, signal) {
    const fresh = new Doc("review", played.content, { played: played.root.end.ply, of: played.id });
    const isSame = (/** @type {Doc} */ doc) =>
      doc.details.of === played.id && JSON.stringify(doc.bareGame) === JSON.stringify(fresh.bareGame);
    return this.app.open(store.all().find(isSame) ?? fresh, signal);
  }

  /**
   * @param {string} text
   * @param {AbortSignal} signal
   */
  async #openText(text, signal) {
    checkSize(new Blob([text]));
    await this.#openGame(store.fileOf(text, this.app.game), 1, false, signal);
  }

  /**
   * @param {store.File} file
   * @param {number} game
   * @param {boolean} reportsAll
   * @param {AbortSignal} signal
   */
  async #openGame(file, game, reportsAll, signal) {
    const reading = await ask(file, "document", { game }, signal, { body: file.text });
    const faults = [...(reading.error ? [`${reading.error}. The game is kept up to there`] : []), ...reading.warnings];
    // The main line comes first, and each of its moves is one ply on.
    const played = reading.moves.filter(({ ply }, place) => ply === place + 1).length;
    const source = { file: file.id, game, games: reading.games, faults };
    const isSame = (/** @type {Doc} */ { details }) => details.source?.file === file.id && details.source.game === game;
    const doc = store.all().find(isSame) ?? new Doc("review", reading, { source, ...(played && { played }) });
    doc.details.reportsAll = reportsAll;
    await this.app.open(doc, signal);
    if (reading.games.length > 1) store.saveFile(file);
  }

  /** That of the open document. */
  #file() {
    const file = store.loadFile(this.app.doc.details.source?.file ?? "");
    if (file) return file;
    throw new Error("this browser no longer has the game's file; open it again for its other games");
  }

  /**
   * @param {number} game
   * @param {AbortSignal} signal
   */
  async #chooseGame(game, signal) {
    const { details } = this.app.doc;
    try {
      await this.#openGame(this.#file(), game, details.reportsAll === true, signal);
    } finally {
      if (!signal.aborted) select("review-game").value = String(this.app.doc.details.source?.game);
    }
  }

  #toggleReport() {
    const { details } = this.app.doc;
    if (!details.reportsAll) this.#file();
    details.reportsAll = !details.reportsAll;
    this.app.commit("replace");
  }

  /** The verdicts on the open game, and its own report. */
  #judged() {
    const game = this.app.doc.bareGame;
    if (game.moves.length === 0) return undefined;
    return this.app.requests.want(["review", game], async (signal) => {
      const body = await askText(game, "record", {}, signal, { body: JSON.stringify(game) });
      const { plies } = await ask(game, "review", {}, signal, { body });
      const report = await ask(game, "summary", { report: true, time_ms: 0 }, signal, { body });
      return { plies, report };
    }).value;
  }

  /** The report that is asked for: on the open game, or on its whole file. */
  #report() {
    const { reportsAll, source } = this.app.doc.details;
    if (!reportsAll) return this.#judged()?.report;
    return this.app.requests.want(["report", source?.file], async (signal) => {
      const file = this.#file();
      return ask(file, "summary", { report: true, time_ms: 0 }, signal, { body: file.text });
    }).value;
  }

  /**
   * The verdict on a move, if it is one of the game's own.
   * @param {Node} node
   * @param {Ply[] | undefined} plies
   */
  #plyOf(node, plies) {
    return this.app.doc.isPlayed(node) ? plies?.[node.ply - 1] : undefined;
  }

  /** @type {Ply[] | undefined} Those of the last drawing, for the many moves of the list. */
  #plies;

  /** @param {Node} node */
  markOf(node) {
    const ply = this.#plyOf(node, this.#plies);
    return ply ? markOf(ply) : "";
  }

  /** @param {Screen} screen */
  draw({ doc }) {
    const { games = [], game = 1, faults = [] } = doc.details.source ?? {};
    once(this.#source, doc.id, () => {
      offer(
        "review-game",
        games.map((title, index) => [String(index + 1), games.length > 1 ? `${index + 1}. ${title}` : title]),
      );
      select("review-game").value = String(game);
      this.#source.open = doc.root.children.length === 0 || faults.length > 0;
    });
    select("review-game").hidden = games.length === 0;
    part("review-files").hidden = games.length < 2;
    button("review-all").textContent = doc.details.reportsAll ? "Report on this game" : "Report on all games";
    tell("review-fault", faults.join(". "));

    const plies = this.#judged()?.plies;
    this.#plies = plies;
    const isAwaited = !plies && doc.lastPlayed.ply > 0 && !this.app.requests.failure;
    tell("review-summary", plies ? overall(plies) : isAwaited ? "judging the moves…" : null);
    part("review-verdicts").hidden = !plies?.some((ply) => isJudged(ply) || ply.estimate);
    refill(part("mistakes"), plies, () => plies?.flatMap((ply, index) => this.#row(ply, index)) ?? []);
    const visit = (/** @type {number} */ ply) => this.#visit(Math.min(Math.max(0, ply), doc.lastPlayed.ply), []);
    drawChart(plies ?? [], doc.isPlayed(doc.here) ? doc.here.ply : null, visit);

    const report = this.#report();
    part("review-report").hidden = !report || (!doc.details.reportsAll && !plies?.some(isJudged));
    tell("players-caption", report && caption(report, doc.details.reportsAll === true));
    listPlayers(report, (mistakes) => this.app.act((signal) => this.practise.retry(mistakes, signal)));
  }

  /**
   * @param {Ply} ply
   * @param {number} index
   */
  #row(ply, index) {
    const lesson = lessonOf(ply);
    if (!lesson) return [];
    return mistake(ply, lesson, {
      move: () => this.#visit(index + 1, []),
      refutation: () => this.#visit(index + 1, lesson.refutation),
      better: () => this.#visit(index, lesson.better),
    });
  }

  /**
   * Goes to a position of the game, and on to the first move of a line from there.
   * @param {number} ply
   * @param {string[]} line
   */
  #visit(ply, line) {
    const { app } = this;
    app.act(() => {
      const { doc } = app;
      if (line.length === 0) return app.go(doc.root.step(ply));
      doc.details.played ??= doc.root.end.ply;
      doc.here = doc.root
        .step(ply)
        .grow(line)
        .step(1 - line.length);
      app.commit();
    });
    showBoard();
  }

  /**
   * @param {Screen} screen
   * @returns {Aside | undefined}
   */
  aside({ doc }) {
    let left = doc.here;
    while (left.parent && !doc.isPlayed(left)) left = left.parent;
    const ply = this.#plyOf(left, this.#plies);
    const lesson = ply && lessonOf(ply);
    const line = doc.here.path.slice(left.ply);
    const why = ply &&
      lesson?.reason && { ...lesson.reason, text: `${nameOf(ply)} ${lesson.lead}${lesson.reason.text}` };
    if (line.length === 0) return why || undefined;

    const begins = (/** @type {string[]} */ moves = []) => line.every((move, place) => move === moves[place]);
    const offer = { label: "Back to the game", take: () => this.#visit(left.ply, []) };
    if (why && begins(lesson?.refutation)) return { ...why, text: `The refutation of ${why.text}`, offer };
    const next = this.#plies?.[left.ply];
    const isBetter = next && begins(lessonOf(next)?.better);
    return { text: isBetter ? `A better line than ${nameOf(next)}` : "A variation, which was not played.", offer };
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
