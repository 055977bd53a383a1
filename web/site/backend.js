// Where the requests of a static site go: to a worker. It takes the place of the page's file of this name.

/** @import {Call, Progress, Site} from "./api.js" */
import { Failure } from "./failure.js";

const KEEP_PAGE_MS = 3000;

/** @type {Map<number, {resolve: (text: string) => void, reject: (error: Error) => void}>} */
const waiting = new Map();
let sent = 0;
/** @type {Parameters<Site["watch"]>[0]} */
let listener = () => {};
/** @type {Worker | null} */
let worker = null;

/** @type {Omit<Progress, "hasPage"> | null} The worker's last report. */
let reported = null;
/** Whether the service worker has all the page's own files. */
let hasPage = false;

const tellProgress = () => reported && listener({ ...reported, hasPage });

/** Has the page's own files kept. Where that fails the board works all the same, but not offline. */
async function keepPage() {
  const workers = navigator.serviceWorker;
  const registration = await workers
    ?.register(new URL("offline.js", import.meta.url))
    .catch(() => workers.getRegistration());
  const coming = registration?.installing ?? registration?.waiting;
  while (coming && !["activated", "redundant"].includes(coming.state)) {
    await new Promise((resolve) => coming.addEventListener("statechange", resolve, { once: true }));
  }
  hasPage = Boolean(registration?.active) && (await caches.match(import.meta.url)) !== undefined;
  tellProgress();
}

function start() {
  const started = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  started.onmessage = ({ data: { id, text, status, progress } }) => {
    if (progress) {
      reported = progress;
      tellProgress();
    } else if (status === 200) waiting.get(id)?.resolve(text);
    else waiting.get(id)?.reject(new Failure(text, status));
    waiting.delete(id);
  };
  // That fetches them again, so it waits until the first values have had their turn.
  started.addEventListener(
    "message",
    () => setTimeout(keepPage, navigator.serviceWorker?.controller ? 0 : KEEP_PAGE_MS),
    { once: true },
  );
  started.onerror = () => {
    for (const { reject } of waiting.values())
      reject(
        new Failure(
          "the page's engine could not be loaded: a file of the site is missing, or its host does not answer",
          0,
        ),
      );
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
    if (!hasPage) throw new Failure("the page's own files could not be kept, so the board does not work offline", 0);
    navigator.storage?.persist?.();
  },
  cancel() {
    send({ variant: "", topic: "cancel", query: [] }).catch(() => {});
  },
};
