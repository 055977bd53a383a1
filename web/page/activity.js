// Work that is under way, and what the page says when it fails.

import { button, part, tell } from "./dom.js";
import { Failure } from "./failure.js";

let pending = 0;

/** Work of one kind, of which only the latest counts. */
export class Latest {
  #controller = new AbortController();

  stop() {
    this.#controller.abort();
  }

  /**
   * Stops the work before, and shows that the page waits until this is done.
   * @param {(signal: AbortSignal) => unknown} work
   */
  async run(work) {
    this.stop();
    this.#controller = new AbortController();
    const { signal } = this.#controller;
    part("main").ariaBusy = String(++pending > 0);
    try {
      await work(signal);
    } catch (error) {
      if (!signal.aborted) complain(error, () => this.run(work));
    } finally {
      part("main").ariaBusy = String(--pending > 0);
    }
  }
}

/**
 * @param {unknown} error
 * @param {() => void} [again] offered if it may help
 */
export function complain(error, again) {
  tell("error-text", error instanceof Error ? error.message : String(error));
  button("retry").hidden = !(again && error instanceof Failure && error.mayPass);
  button("retry").onclick = () => {
    calm();
    again?.();
  };
  part("error").hidden = false;
  part("error").scrollIntoView({ block: "nearest" });
}

export function calm() {
  if (part("error").contains(document.activeElement)) part("status").focus({ preventScroll: true });
  part("error").hidden = true;
}
