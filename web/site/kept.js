// The files of a static site's pack. They are fetched in the pieces that are asked for, and kept in the browser.

/** @import {Piece} from "./index.js" */
/** @typedef {Record<string, {bytes: number, head: number, hash: string}>} Listing each file's size, its head's, and its SHA-256 */
/** @typedef {{start: number, end: number}} Part */
import { LASTING, download } from "./download.js";
import { MorrisError } from "./index.js";

/** The least time between two reports of progress. */
const REPORT_MS = 100;
/** Downloads that take less time than this are not worth showing. */
const LONG_MS = 700;
/** The files whose heads are fetched ahead of time. */
const LARGEST = 9;

/** @param {Uint8Array<ArrayBuffer>} bytes */
async function hashOf(bytes) {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return [...digest].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @param {string} name */
const inWords = (name) => `the table ${name.split("/").pop()}`;

export class KeptFiles {
  /** @type {Map<string, Part[]>} What this browser has of each file. */
  #parts = new Map();
  /** @type {Map<string, Promise<Piece>>} By the address under which each will be kept. */
  #fetching = new Map();
  /** @type {Set<{done: number, size: number}>} The downloads since there was last none. */
  #downloads = new Set();
  /** When the first of those began. */
  #began = 0;
  #cancelled = new AbortController();
  /** Tabs share what is kept, and tell each other when a whole file comes or goes. */
  #tabs = new BroadcastChannel(`morris tables ${import.meta.url}`);
  #reported = -Infinity;
  /** @type {Cache | undefined} None where the browser refuses storage. */
  #cache;

  /** @param {Listing} files */
  constructor(files) {
    this.files = files;
  }

  /** @param {string} name */
  #address = (name) => new URL(`tables/${name}?${this.files[name]?.hash}`, import.meta.url).href;
  /** @type {(name: string, part: Part) => string} */
  #key = (name, { start, end }) => `${this.#address(name)}&${start}-${end}`;
  /** @param {string} name */
  #size = (name) => this.files[name]?.bytes ?? 0;
  /** @type {(name: string, wanted: Part) => Part | undefined} */
  #holding = (name, { start, end }) => this.#parts.get(name)?.find((part) => part.start <= start && end <= part.end);

  async open() {
    this.#cache = await globalThis.caches
      ?.open(`morris tables ${new URL(".", import.meta.url)}`)
      .catch(() => undefined);
    this.#tabs.onmessage = () => this.#list().then(() => this.report());
    await this.#list();
  }

  /** Finds the parts that are kept, and drops those of an older pack. */
  async #list() {
    const names = new Map(Object.keys(this.files).map((name) => [this.#address(name), name]));
    const requests = (await this.#cache?.keys()) ?? [];
    this.#parts.clear();
    for (const request of requests) {
      const [, address = "", start, end] = request.url.match(/(.*)&(\d+)-(\d+)$/) ?? [];
      const name = names.get(address);
      if (name) this.#note(name, { start: Number(start), end: Number(end) });
      else this.#cache?.delete(request);
    }
  }

  /** Ends the downloads that are under way. */
  cancel() {
    this.#cancelled.abort();
    this.#cancelled = new AbortController();
  }

  /**
   * @param {string} name
   * @param {Part} part
   */
  #note(name, part) {
    const parts = this.#parts.get(name) ?? [];
    this.#parts.set(name, parts);
    parts.push(part);
  }

  report() {
    let kept = 0;
    let total = 0;
    for (const name of Object.keys(this.files)) {
      const size = this.#size(name);
      const inParts = (this.#parts.get(name) ?? []).reduce((bytes, { start, end }) => bytes + end - start, 0);
      // Parts may overlap, and only a whole file is sure to serve offline.
      kept += this.#holding(name, { start: 0, end: size }) ? size : Math.min(inParts, size - 1);
      total += size;
    }
    this.#reported = performance.now();
    const sum = (/** @type {"done" | "size"} */ part) =>
      [...this.#downloads].reduce((bytes, each) => bytes + each[part], 0);
    const isLong = this.#downloads.size > 0 && this.#reported - this.#began >= LONG_MS;
    postMessage({ progress: { kept, total, fetching: isLong ? { done: sum("done"), size: sum("size") } : null } });
  }

  /**
   * @param {string} name
   * @param {number} start
   * @param {number} end
   * @returns {Promise<Piece | null>}
   */
  async read(name, start, end) {
    if (!(name in this.files)) return null;
    const size = this.#size(name);
    const wanted = { start, end: Math.min(end, size) };
    const part = this.#holding(name, wanted);
    const kept = part && (await this.#cache?.match(this.#key(name, part)));
    if (part && kept) return { size, offset: part.start, bytes: new Uint8Array(await kept.arrayBuffer()) };
    const key = this.#key(name, wanted);
    const forget = () => {
      this.#fetching.delete(key);
      if (this.#fetching.size > 0) return;
      this.#downloads.clear();
      this.report();
    };
    const fetching = this.#fetching.get(key) ?? this.#fetchAndKeep(name, wanted).finally(forget);
    this.#fetching.set(key, fetching);
    return fetching;
  }

  /**
   * @param {string} name
   * @param {Part} wanted
   * @returns {Promise<Piece>}
   */
  async #fetchAndKeep(name, wanted) {
    const size = this.#size(name);
    const { part, bytes } = await this.#fetch(name, wanted);
    const keep = () =>
      this.#cache?.put(this.#key(name, part), new Response(bytes)).then(
        () => this.#note(name, part),
        () => {},
      );
    if (bytes.length < size) {
      keep();
      return { size, offset: part.start, bytes };
    }
    // The core checks each piece as it reads it, but a file that is kept for later has to be right now.
    if (this.#cache && (await hashOf(bytes)) !== this.files[name]?.hash) {
      throw new MorrisError(
        `${inWords(name)} arrived damaged; retry, and tell the site's owner if that stays`,
        LASTING,
      );
    }
    await keep();
    await this.#dropParts(name, ({ start, end }) => end - start < size);
    return { size, offset: 0, bytes };
  }

  /**
   * A host that knows no ranges gives the whole file.
   * @param {string} name
   * @param {Part} wanted
   */
  async #fetch(name, wanted) {
    const whole = { start: 0, end: this.#size(name) };
    const partFor = (/** @type {number} */ status) => (status === 206 ? wanted : whole);
    const isWhole = wanted.end - wanted.start >= whole.end;
    const progress = { done: 0, size: wanted.end - wanted.start };
    if (this.#downloads.size === 0) {
      this.#began = performance.now();
      setTimeout(() => this.report(), LONG_MS + REPORT_MS);
    }
    this.#downloads.add(progress);
    const { status, bytes } = await download(this.#address(name), {
      what: inWords(name),
      init: { cache: "no-store" },
      range: isWhole ? undefined : [wanted.start, wanted.end],
      signal: this.#cancelled.signal,
      onBytes: ({ status }, done) => {
        Object.assign(progress, { done, size: partFor(status).end - partFor(status).start });
        if (performance.now() - this.#reported > REPORT_MS) this.report();
      },
    });
    const part = partFor(status);
    if (bytes.length !== part.end - part.start) throw new MorrisError(`${inWords(name)} could not be fetched whole`, 0);
    return { part, bytes };
  }

  /** A game needs the heads of the moving phase's largest files all at once, late in the placing phase. */
  async fetchAhead() {
    const moving = Object.entries(this.files).filter(([name, { head }]) => name.endsWith("-0-0.pack") && head > 0);
    for (const [name, { head }] of moving.sort(([, a], [, b]) => b.bytes - a.bytes).slice(0, LARGEST)) {
      if (!this.#holding(name, { start: 0, end: head })) await this.read(name, 0, head);
    }
  }

  /** Fetches every file that is not kept whole and sound. */
  async keepAll() {
    const { signal } = this.#cancelled;
    if (!this.#cache) throw new MorrisError("this browser keeps no files for this page", 507);
    for (const [name, { bytes, hash }] of Object.entries(this.files)) {
      if (signal.aborted) throw new MorrisError("the download was cancelled", LASTING);
      const key = this.#key(name, { start: 0, end: bytes });
      const kept = await this.#cache.match(key);
      if (kept && (await hashOf(new Uint8Array(await kept.arrayBuffer()))) === hash) continue;
      if (kept) await this.#list().then(() => this.drop(name));
      await this.read(name, 0, bytes);
      if (!(await this.#cache.match(key))) throw new MorrisError("this browser has no room for the tables", 507);
    }
    await this.#list();
    this.report();
  }

  /** @param {string} name */
  drop(name) {
    return this.#dropParts(name, () => true);
  }

  /**
   * @param {string} name
   * @param {(part: Part) => boolean} isDropped
   */
  async #dropParts(name, isDropped) {
    const parts = this.#parts.get(name) ?? [];
    this.#parts.set(
      name,
      parts.filter((part) => !isDropped(part)),
    );
    await Promise.all(parts.filter(isDropped).map((part) => this.#cache?.delete(this.#key(name, part))));
    this.#tabs.postMessage(name);
  }
}
