// Answers the page's requests as `morris serve` would, from a pack that it fetches and keeps.

/** @import {Call, Options} from "./index.js" */
/** @import {Listing} from "./kept.js" */
import { CorruptTableError, Morris, MorrisError } from "./index.js";
import { KeptFiles } from "./kept.js";

async function open() {
  /** @type {Options & {files: Listing}} */
  const { files, ...game } = await (await fetch(new URL("site.json", import.meta.url))).json();
  const pack = new KeptFiles(files);
  await pack.open();
  return { pack, morris: await Morris.open({ ...game, tables: (name, start, end) => pack.read(name, start, end) }) };
}

/** @type {ReturnType<typeof open> | null} */
let opened = null;
/** @type {Promise<void> | undefined} It starts when the computer first thinks. */
let ahead;
/** @type {Map<number, AbortController>} Each is aborted once the page no longer waits for its request. */
const running = new Map();

/**
 * @param {Call} call
 * @param {AbortSignal} signal
 */
async function answer(call, signal) {
  const { pack, morris } = await (opened ??= open()).catch((error) => {
    opened = null;
    throw error;
  });
  // Messages that have queued up behind a long answer may drop this request.
  await new Promise((resolve) => setTimeout(resolve));
  signal.throwIfAborted();
  if (call.topic === "progress") return void pack.report();
  if (call.topic === "keep") return pack.keepAll();
  // If that fails, the request that needs those bytes will say so.
  if (call.topic === "search") ahead ??= pack.fetchAhead().catch(() => {});
  return morris.send(call.variant ? call : { topic: "variants", query: [] }, signal).catch(async (error) => {
    if (error instanceof CorruptTableError) await pack.drop(error.file).then(() => pack.report());
    throw error;
  });
}

globalThis.onmessage = (/** @type {MessageEvent<{id: number, call?: Call}>} */ { data: { id, call } }) => {
  if (!call) return running.get(id)?.abort();
  const controller = new AbortController();
  running.set(id, controller);
  answer(call, controller.signal)
    .then(
      (text) => postMessage({ id, status: 200, text }),
      (error) => postMessage({ id, status: error instanceof MorrisError ? error.status : 0, text: error.message }),
    )
    .finally(() => running.delete(id));
};
