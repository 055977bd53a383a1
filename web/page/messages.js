// What the page tells or asks the user, apart from the game.

/** @import {App} from "./app.js" */
import { button, byId, part, tell } from "./dom.js";
import { Failure } from "./failure.js";
import * as store from "./store.js";

/** @typedef {{text: string, yes: string, action: () => void}} Question */

const FULL =
  "the browser's storage is full or shut, so your latest work is lost when you close or reload this page. " +
  "Save it to a file, or remove some recent games";
const DAMAGE = {
  damaged: "a stored game was left as it is, because it is damaged",
  newer: "a stored game was left as it is, because it is from a newer version of this page",
};

/**
 * @param {unknown} error
 * @param {(() => void) | undefined} again
 */
export function drawFailure(error, again) {
  if (!error && part("error").contains(document.activeElement)) part("status").focus({ preventScroll: true });
  tell("error-text", error instanceof Error ? error.message : String(error ?? ""));
  part("error").hidden = !error;
  button("retry").hidden = !again;
  button("retry").onclick = again ?? null;
}

export class Messages {
  /** @type {string | null} */
  notice = null;
  /** @type {Question | null} */
  question = null;
  /** @type {{error: unknown, again?: () => void} | null} That of the user's last action. */
  #failure = null;
  /** @type {Set<string>} The messages that last, and that the user has put away. */
  #dismissed = new Set();
  #dialog = byId("question", HTMLDialogElement);

  /** @param {App} app */
  constructor(app) {
    this.app = app;
    for (const id of ["notice", "storage", "damage"]) {
      part(id).onclick = () => {
        if (id === "notice") this.notice = null;
        else this.#dismissed.add(id);
        app.update();
      };
    }
    button("question-yes").onclick = () => this.question && app.act(this.question.action);
    button("question-no").onclick = this.#dialog.oncancel = () => app.act(() => {});
  }

  clear() {
    this.notice = null;
    this.question = null;
    this.#failure = null;
  }

  /**
   * @param {unknown} error
   * @param {() => void} [again] offered if it may help
   */
  complain(error, again) {
    this.#failure = { error, again: error instanceof Failure && error.isWorthAnotherTry ? again : undefined };
  }

  /** @param {boolean} isBusy */
  draw(isBusy) {
    const { app, question } = this;
    const unanswered = app.requests.failure;
    const retry = unanswered && (() => app.act(() => {}));
    drawFailure(this.#failure?.error ?? unanswered, this.#failure?.again ?? retry);
    const { isFull, fault } = store.troubles();
    tell("storage", isFull && !this.#dismissed.has("storage") ? FULL : null);
    tell("damage", fault && !this.#dismissed.has("damage") ? DAMAGE[fault] : null);
    tell("notice", this.notice);
    tell("question-text", question?.text);
    button("question-yes").textContent = question?.yes ?? "";
    if (question && !this.#dialog.open) this.#dialog.showModal();
    if (!question) this.#dialog.close();
    part("main").ariaBusy = String(isBusy);
  }
}
