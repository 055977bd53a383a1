// Answers the page's requests as `morris serve` would, from a pack that it fetches and keeps.

/** @import {Call, Options} from "./index.js" */
/** @import {Listing} from "./kept.js" */
import { CorruptTableError, Morris, MorrisError } from "./index.js";
import { LASTING, download } from "./download.js";
import { KeptFiles } from "./kept.js";

/** @param {string} name */
const ownFile = async (name) => (await download(new URL(name, import.meta.url), { what: `the file ${name}` })).bytes;

/** @param {string} name */
const damaged = (name) => new MorrisError(`the site's file ${name} is damaged; its owner has to mend that`, LASTING);

async function open() {
  const [contents, wasm] = await Promise.all([ownFile("site.json"), ownFile("morris.wasm")]);
  /** @type {Options & {files: Listing}} */
  const { files, ...game } = await new Response(contents).json().catch(() => Promise.reject(damaged("site.json")));
  if (!WebAssembly.validate(wasm)) throw damaged("morris.wasm");
  const pack = new KeptFiles(files);
  await pack.open();
  return {
    pack,
    morris: await Morris.open({ ...game, wasm, tables: (name, start, end) => pack.read(name, start, end) }),
  };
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
  if (call.topic === "cancel") return pack.cancel();
  if (call.topic === "keep") return pack.keepAll();
  // If that fails, the request that needs those bytes will say so.
  if (call.topic === "search") ahead ??= pack.fetchAhead().catch(() => {});
  if (!call.variant) {
    // The first variant is the site's own, and the only one that it has tables for.
    const overview = JSON.parse(await morris.send({ topic: "variants", query: [] }));
    return JSON.stringify({ ...overview, variants: overview.variants.slice(0, 1) });
  }
  return morris.send(call, signal).catch(async (error) => {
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
