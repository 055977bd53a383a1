// Getting the open document out of the page: as a link, a FEN, a record or a picture.

/** @import {Analysis} from "./api.js" */
/** @import {App} from "./app.js" */
/** @import {Doc} from "./doc.js" */
import { shared } from "./address.js";
import { askText } from "./api.js";
import { button, download, input, tell } from "./dom.js";

/**
 * @param {Doc} doc
 * @param {AbortSignal} signal
 */
export const recordOf = (doc, signal) => askText(doc, "record", {}, signal, { body: JSON.stringify(doc.content) });

export class Share {
  /** @param {App} app */
  constructor(app) {
    this.app = app;
    // A file that was asked for is saved, whatever the user does next.
    const { signal } = new AbortController();
    const picture = () => askText(app.game, "svg", app.doc.query(), signal);
    button("save-game").onclick = () => app.act(async () => download("game.pgn", await recordOf(app.doc, signal)));
    button("save-svg").onclick = () => app.act(async () => download("position.svg", await picture()));
    for (const name of ["link", "fen"]) button(`copy-${name}`).onclick = () => app.act(() => copy(input(name)));
  }

  changed() {
    input("link").value = new URL(shared(this.app.doc, this.app.layout), location.href).href;
  }

  /** @param {Analysis} analysis */
  show({ fen, position }) {
    input("fen").value = fen ?? position;
    button("copy-fen").textContent = fen ? "Copy FEN" : "Copy position";
  }
}

/** @param {HTMLInputElement} field */
async function copy(field) {
  try {
    await navigator.clipboard.writeText(field.value);
    tell("notice", "copied");
  } catch {
    field.focus();
    field.select();
    tell("notice", "it is selected, for you to copy");
  }
}
