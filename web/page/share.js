// Getting the open document out of the page: as a link, a FEN, a record or a picture.

/** @import {App, Screen} from "./app.js" */
/** @import {Doc} from "./doc.js" */
import { shared } from "./address.js";
import { askText } from "./api.js";
import { dateOf } from "./doc.js";
import { button, download, fill, input, say } from "./dom.js";

/**
 * A game that was made here has the date of its last change, if it has no other.
 * @param {Doc} doc
 * @param {AbortSignal} signal
 */
export function recordOf(doc, signal) {
  const { record } = doc;
  if (!doc.tags.has("Date") && !doc.details.source?.file) record.tags.push(["Date", dateOf(doc.changed)]);
  return askText(doc, "record", {}, signal, { body: JSON.stringify(record) });
}

/**
 * As in "2026-03-01-ann-bob.pgn".
 * @param {Doc} doc
 */
function fileName(doc) {
  const words = [doc.tags.get("Date") ?? dateOf(doc.changed), ...(doc.players ?? [doc.variant])];
  const plain =
    words
      .join(" ")
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  return `${plain.join("-").slice(0, 80) || "game"}.pgn`;
}

export class Share {
  /** @param {App} app */
  constructor(app) {
    this.app = app;
    // A file that was asked for is saved, whatever the user does next.
    const { signal } = new AbortController();
    const picture = () => askText(app.game, "svg", app.doc.query(), signal);
    button("save-game").onclick = () => app.act(() => this.#saveGame(signal));
    button("save-svg").onclick = () => app.act(async () => download("position.svg", await picture()));
    for (const name of ["link", "fen"]) button(`copy-${name}`).onclick = () => app.act(() => this.#copy(input(name)));
  }

  /** @param {AbortSignal} signal */
  async #saveGame(signal) {
    const { doc } = this.app;
    let record = await recordOf(doc, signal);
    if (doc.view === "review") {
      const plain = () => this.app.warn("the game is saved without its review, which could not be had");
      record = (await askText(doc, "annotate", {}, signal, { body: record }).catch(plain)) ?? record;
    }
    download(fileName(doc), `${record.trimEnd()}\n`);
  }

  /** @param {HTMLInputElement} field */
  async #copy(field) {
    try {
      await navigator.clipboard.writeText(field.value);
      this.app.notify("copied");
    } catch {
      field.focus();
      field.select();
      this.app.notify("it is selected, for you to copy");
    }
  }

  /** @param {Screen} screen */
  draw({ doc, analysis }) {
    fill(input("link"), new URL(shared(doc, this.app.layout), location.href).href);
    fill(input("fen"), analysis?.fen ?? analysis?.position ?? "");
    if (analysis) say("copy-fen", analysis.fen ? "Copy FEN" : "Copy position");
  }
}
