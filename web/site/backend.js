// Where the requests of a static site go: to a worker. It takes the place of the page's file of this name.

/** @import {Call, Site} from "./api.js" */
import { Failure } from "./failure.js";

const KEEP_PAGE_MS = 3000;

/** @type {Map<number, {resolve: (text: string) => void, reject: (error: Error) => void}>} */
const waiting = new Map();
let sent = 0;
/** @type {Parameters<Site["watch"]>[0]} */
let listener = () => {};
/** @type {Worker | null} */
let worker = null;

/** Has the page's own files kept. Where that fails the board works all the same, but not offline. */
const keepPage = () => navigator.serviceWorker?.register(new URL("offline.js", import.meta.url)).catch(() => {});

function start() {
  const started = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  started.onmessage = ({ data: { id, text, status, progress } }) => {
    if (progress) listener(progress.kept, progress.total, progress.isFetching);
    else if (status === 200) waiting.get(id)?.resolve(text);
    else waiting.get(id)?.reject(new Failure(text, status));
    waiting.delete(id);
  };
  // That fetches them again, so it waits until the first values have had their turn.
  started.addEventListener("message", () => setTimeout(keepPage, KEEP_PAGE_MS), { once: true });
  started.onerror = () => {
    for (const { reject } of waiting.values()) reject(new Failure("the engine could not be loaded", 0));
    waiting.clear();
    started.terminate();
    worker = null;
  };
  return started;
}

/**
 * @param {Call} call
 * @param {AbortSignal} [signal]
 * @returns {Promise<string>}
 */
export function send(call, signal) {
  const id = ++sent;
  (worker ??= start()).postMessage({ id, call });
  signal?.addEventListener("abort", () => waiting.has(id) && worker?.postMessage({ id }));
  return new Promise((resolve, reject) => waiting.set(id, { resolve, reject }));
}

/** @type {Site | null} */
export const site = {
  watch(watcher) {
    listener = watcher;
    send({ variant: "", topic: "progress", query: [] }).catch(() => {});
  },
  async keepAll() {
    await keepPage();
    await send({ variant: "", topic: "keep", query: [] });
    await navigator.storage?.persist?.();
  },
};
