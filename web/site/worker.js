// Answers the page's requests as `morris serve` would, from a pack that it fetches and keeps.

/** @import {Call, Options} from "./index.js" */
/** @typedef {Options & {files: Record<string, {bytes: number, hash: string}>}} Contents */
import { CorruptTableError, Morris, MorrisError } from "./index.js";

/** The share of a file that is fetched between two reports of progress. */
const REPORT_SHARE = 0.1;

class Pack {
  /** @type {Set<string>} The files that this browser has. */
  #kept = new Set();
  /** @type {Map<string, Promise<Uint8Array>>} */
  #fetching = new Map();
  /** @type {Cache | undefined} None where the browser refuses storage. */
  #cache;

  /** @param {Contents["files"]} files */
  constructor(files) {
    this.files = files;
  }

  /** @param {string} name */
  #address = (name) => new URL(`tables/${name}?${this.files[name]?.hash}`, import.meta.url).href;

  /** Finds the files that are kept, and drops those of an older pack. */
  async open() {
    this.#cache = await globalThis.caches?.open(`morris tables ${new URL(".", import.meta.url)}`).catch(() => undefined);
    const names = new Map(Object.keys(this.files).map((name) => [this.#address(name), name]));
    for (const request of (await this.#cache?.keys()) ?? []) {
      const name = names.get(request.url);
      if (name) this.#kept.add(name);
      else await this.#cache?.delete(request);
    }
  }

  /** @param {number} arriving the bytes so far of a file that is on its way */
  report(arriving = 0) {
    const sum = (/** @type {string[]} */ names) => names.reduce((bytes, name) => bytes + (this.files[name]?.bytes ?? 0), 0);
    const progress = { kept: sum([...this.#kept]) + arriving, total: sum(Object.keys(this.files)), isFetching: this.#fetching.size > 0 };
    postMessage({ progress });
  }

  /** @param {string} name */
  async read(name) {
    if (!(name in this.files)) return null;
    const kept = await this.#cache?.match(this.#address(name));
    if (kept) return kept.arrayBuffer();
    const forget = () => this.#fetching.delete(name) && this.report();
    if (!this.#fetching.has(name)) this.#fetching.set(name, this.#fetch(name).finally(forget));
    return this.#fetching.get(name);
  }

  /** @param {string} name */
  async #fetch(name) {
    const { bytes: size = 0, hash } = this.files[name] ?? {};
    const bytes = new Uint8Array(size);
    try {
      const response = await fetch(this.#address(name), { cache: "no-store" });
      const reader = response.ok ? response.body?.getReader() : undefined;
      let filled = 0;
      let reported = -Infinity;
      for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
        if (filled - reported > REPORT_SHARE * size) this.report((reported = filled));
        bytes.set(chunk.value, filled);
        filled += chunk.value.length;
      }
      // The last bytes tell this file from another version of it. The core checks the rest.
      const ending = [...bytes.subarray(-8)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
      if (filled !== size || ending !== hash) throw new RangeError();
    } catch {
      throw new Error(`the table ${name.split("/").pop()} could not be fetched whole; are you offline?`);
    }
    await this.#cache?.put(this.#address(name), new Response(bytes)).then(() => this.#kept.add(name), () => {});
    return bytes;
  }

  async keepAll() {
    for (const name of Object.keys(this.files)) {
      if (!this.#kept.has(name)) await this.read(name);
      if (!this.#kept.has(name)) throw new MorrisError("this browser has no room for the tables, or keeps none", 507);
    }
  }

  /** @param {string} name */
  async drop(name) {
    this.#kept.delete(name);
    await this.#cache?.delete(this.#address(name));
    this.report();
  }
}

async function open() {
  /** @type {Contents} */
  const { files, ...game } = await (await fetch(new URL("site.json", import.meta.url))).json();
  const pack = new Pack(files);
  await pack.open();
  return { pack, morris: await Morris.open({ ...game, tables: (name) => pack.read(name) }) };
}

/** @type {ReturnType<typeof open> | null} */
let opened = null;
/** @type {Set<number>} Requests that the page no longer waits for. */
const dropped = new Set();

/**
 * @param {number} id
 * @param {Call} call
 */
async function answer(id, call) {
  const { pack, morris } = await (opened ??= open()).catch((error) => {
    opened = null;
    throw error;
  });
  // Messages that have queued up behind a long answer may drop this request.
  await new Promise((resolve) => setTimeout(resolve));
  if (dropped.delete(id)) throw new Error("dropped");
  if (call.topic === "progress") return void pack.report();
  if (call.topic === "keep") return pack.keepAll();
  return morris.send(call.variant ? call : { topic: "variants", query: [] }).catch(async (error) => {
    if (error instanceof CorruptTableError) await pack.drop(error.file);
    throw error;
  });
}

globalThis.onmessage = (/** @type {MessageEvent<{id: number, call?: Call}>} */ { data: { id, call } }) => {
  if (!call) return void dropped.add(id);
  answer(id, call).then(
    (text) => postMessage({ id, status: 200, text }),
    (error) => postMessage({ id, status: error instanceof MorrisError ? error.status : 0, text: error.message }),
  );
};
