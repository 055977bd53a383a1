// The files of a static site's pack. They are fetched in the pieces that are asked for, and kept in the browser.

/** @import {Piece} from "./index.js" */
/** @typedef {Record<string, {bytes: number, head: number, hash: string}>} Listing each file's size, its head's, and its SHA-256 */
/** @typedef {{start: number, end: number}} Part */
import { MorrisError } from "./index.js";

/** The least time between two reports of progress. */
const REPORT_MS = 100;
/** The files whose heads are fetched ahead of time. */
const LARGEST = 9;

/** @param {Uint8Array<ArrayBuffer>} bytes */
async function hashOf(bytes) {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return [...digest].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

export class KeptFiles {
  /** @type {Map<string, Part[]>} What this browser has of each file. */
  #parts = new Map();
  /** @type {Map<string, Promise<Piece>>} By the address under which each will be kept. */
  #fetching = new Map();
  /** The bytes so far of what is on its way. */
  #arriving = 0;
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

  /** Finds the parts that are kept, and drops those of an older pack. */
  async open() {
    this.#cache = await globalThis.caches?.open(`morris tables ${new URL(".", import.meta.url)}`).catch(() => undefined);
    const names = new Map(Object.keys(this.files).map((name) => [this.#address(name), name]));
    for (const request of (await this.#cache?.keys()) ?? []) {
      const [, address = "", start, end] = request.url.match(/(.*)&(\d+)-(\d+)$/) ?? [];
      const name = names.get(address);
      if (name) this.#note(name, { start: Number(start), end: Number(end) });
      else await this.#cache?.delete(request);
    }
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
    postMessage({ progress: { kept: Math.min(kept + this.#arriving, total), total, isFetching: this.#fetching.size > 0 } });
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
    const forget = () => this.#fetching.delete(key) && this.#fetching.size === 0 && this.report();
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
    const { part, bytes } = await this.#fetch(name, wanted).catch(() => {
      throw new Error(`the table ${name.split("/").pop()} could not be fetched whole; are you offline?`);
    });
    const isWhole = bytes.length === size;
    // The core checks each piece as it reads it, but a file that is kept for later has to be right now.
    if (isWhole && this.#cache && (await hashOf(bytes)) !== this.files[name]?.hash) {
      throw new Error(`the table ${name.split("/").pop()} arrived damaged`);
    }
    if (isWhole) await this.drop(name);
    const keeping = this.#cache?.put(this.#key(name, part), new Response(bytes)).then(() => this.#note(name, part), () => {});
    if (isWhole) await keeping;
    return { size, offset: part.start, bytes };
  }

  /**
   * A host that knows no ranges gives the whole file.
   * @param {string} name
   * @param {Part} wanted
   */
  async #fetch(name, wanted) {
    const whole = { start: 0, end: this.#size(name) };
    const range = wanted.end - wanted.start < whole.end ? [["Range", `bytes=${wanted.start}-${wanted.end - 1}`]] : [];
    const response = await fetch(this.#address(name), { cache: "no-store", headers: Object.fromEntries(range) });
    const part = response.status === 206 ? wanted : whole;
    const bytes = new Uint8Array(part.end - part.start);
    const reader = response.ok ? response.body?.getReader() : undefined;
    let filled = 0;
    try {
      for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
        if (performance.now() - this.#reported > REPORT_MS) this.report();
        bytes.set(chunk.value, filled);
        filled += chunk.value.length;
        this.#arriving += chunk.value.length;
      }
    } finally {
      this.#arriving -= filled;
    }
    if (filled !== bytes.length) throw new RangeError();
    return { part, bytes };
  }

  /** A game needs the heads of the moving phase's largest files all at once, late in the placing phase. */
  async fetchAhead() {
    const moving = Object.entries(this.files).filter(([name, { head }]) => name.endsWith("-0-0.pack") && head > 0);
    for (const [name, { head }] of moving.sort(([, a], [, b]) => b.bytes - a.bytes).slice(0, LARGEST)) {
      if (!this.#holding(name, { start: 0, end: head })) await this.read(name, 0, head);
    }
  }

  async keepAll() {
    for (const name of Object.keys(this.files)) {
      const whole = { start: 0, end: this.#size(name) };
      if (!this.#holding(name, whole)) await this.read(name, whole.start, whole.end);
      if (!this.#holding(name, whole)) throw new MorrisError("this browser has no room for the tables, or keeps none", 507);
    }
  }

  /** @param {string} name */
  async drop(name) {
    const parts = this.#parts.get(name) ?? [];
    this.#parts.delete(name);
    await Promise.all(parts.map((part) => this.#cache?.delete(this.#key(name, part))));
  }
}
