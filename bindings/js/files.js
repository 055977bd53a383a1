// The bytes of table files. WebAssembly cannot wait for them, so reads of bytes that are not here are noted
// and fail. They are then fetched together, and the question is asked again.

/** @import {Piece, TableSource} from "./index.js" */
/** @typedef {[start: number, end: number]} Range */

/** The least that is fetched of a table. A pack's pieces are small and scattered, so they are fetched exactly. */
const PAGE = 1 << 16;
/** What is fetched to learn a file's size. */
const OPENING = 1 << 12;
/** A request costs at least so many bytes, so ranges that are no further apart are joined. */
const GAP = 1 << 10;
const MOST_REQUESTS_AT_ONCE = 16;
/** Between questions, bytes beyond so many are dropped. WebAssembly keeps what it has decoded. */
const MOST_KEPT = 48 << 20;

/**
 * Whether a host's answer means that it has no such file. Some refuse in place of saying so, and some give the
 * site's first page for every address that they do not know.
 * @param {Response} response
 * @param {Uint8Array} bytes
 */
function isMissing(response, bytes) {
  if ([403, 404, 410].includes(response.status)) return true;
  const isHtml = response.ok && response.headers.get("Content-Type")?.startsWith("text/html");
  return isHtml && /^\s*</.test(new TextDecoder().decode(bytes.subarray(0, 64)));
}

/** @param {Response} response */
const isCompressed = (response) => (response.headers.get("Content-Encoding") ?? "identity") !== "identity";

/**
 * Asks for a range of a file. From a host that compresses its ranges it gets the whole file, as a part of a
 * compressed file is of no use alone.
 * @param {string | URL} address
 * @param {Range} range
 * @param {RequestInit} init
 */
export async function fetchRange(address, [start, end], init) {
  try {
    const response = await fetch(address, { ...init, headers: { Range: `bytes=${start}-${end - 1}` } });
    if (response.status !== 206 || !isCompressed(response)) return response;
    response.body?.cancel().catch(() => {});
  } catch (error) {
    // Chromium refuses such a range, and gives the same error as for a lost connection.
    const head = await fetch(address, { ...init, method: "HEAD" });
    if (!isCompressed(head)) throw error;
  }
  return fetch(address, init);
}

/**
 * @param {string | URL} folder
 * @param {string} name
 * @param {Range} range
 * @param {boolean} isStale whether a browser's copy of the file may be wrong
 * @returns {Promise<Piece | null>}
 */
async function fetchPiece(folder, name, range, isStale) {
  // A browser's own cache would make the many requests for a pack's file wait for each other.
  const cache = name.endsWith(".pack") ? "no-store" : isStale ? "reload" : "default";
  const response = await fetchRange(`${String(folder).replace(/\/$/, "")}/${name}`, range, { cache });
  const bytes = new Uint8Array(await response.arrayBuffer());
  if (isMissing(response, bytes)) return null;
  if (!response.ok) throw new Error(`${name}: the server answered with status ${response.status}`);
  if (response.status !== 206) return { size: bytes.length, offset: 0, bytes };
  const [, offset, size] = response.headers.get("Content-Range")?.match(/(\d+)-\d+\/(\d+)/) ?? [];
  if (!size) throw new Error(`${name}: the server must expose the header Content-Range to this site`);
  return { size: Number(size), offset: Number(offset), bytes };
}

/**
 * The ranges to ask for, so that some reads of a file succeed.
 * @param {string} name
 * @param {Range[]} reads
 */
function joined(name, reads) {
  const unit = name.endsWith(".pack") ? 1 : PAGE;
  /** @type {Range[]} */
  const ranges = [];
  for (const [start, end] of [...reads].sort(([a], [b]) => a - b)) {
    const first = start - (start % unit);
    const past = Math.ceil(end / unit) * unit;
    const last = ranges.at(-1);
    if (last && first <= last[1] + GAP) last[1] = Math.max(last[1], past);
    else ranges.push([first, past]);
  }
  return ranges;
}

export class Files {
  /** @type {Map<string, {size: number, pieces: Piece[]}>} The size is -1 if there is no such file. */
  #known = new Map();
  #kept = 0;
  /** @type {Map<string, Range[]>} The reads that have failed. */
  #wanted = new Map();
  /** Whether the source has given a part of a file. Until then each request may bring a whole one. */
  #hasRanges = false;
  /** @type {Set<string>} The files that have been forgotten, as they were damaged or may have changed. */
  #stale = new Set();

  /** @param {TableSource | undefined} source */
  constructor(source) {
    this.source = source;
  }

  /** @param {string} name */
  size(name) {
    const size = this.source ? this.#known.get(name)?.size : -1;
    if (size === undefined) this.#want(name, [0, OPENING]);
    return size ?? -2;
  }

  /**
   * @param {string} name
   * @param {number} start
   * @param {Uint8Array} buffer
   */
  read(name, start, buffer) {
    const end = start + buffer.length;
    const piece = this.#piece(name, [start, end]);
    if (piece) buffer.set(piece.bytes.subarray(start - piece.offset, end - piece.offset));
    else this.#want(name, [start, end]);
    return piece !== undefined;
  }

  /**
   * @param {string} name
   * @param {Range} range
   */
  #piece(name, [start, end]) {
    return this.#known.get(name)?.pieces.find(({ offset, bytes }) => offset <= start && end <= offset + bytes.length);
  }

  /**
   * @param {string} name
   * @param {Range} range
   */
  #want(name, range) {
    const ranges = this.#wanted.get(name) ?? [];
    this.#wanted.set(name, ranges);
    ranges.push(range);
  }

  /** Whether a read has failed since the last fetch. */
  get isWanting() {
    return this.#wanted.size > 0;
  }

  /** Fetches what those reads wanted. */
  async fetch() {
    const requests = [...this.#wanted].flatMap(([name, reads]) =>
      joined(name, reads).map((range) => ({ name, range })),
    );
    this.#wanted.clear();
    const work = async () => {
      for (let next = requests.shift(); next; next = requests.shift()) {
        if (!this.#piece(next.name, next.range)) await this.#fetchRange(next.name, next.range);
      }
    };
    try {
      await Promise.all(Array.from({ length: this.#hasRanges ? MOST_REQUESTS_AT_ONCE : 1 }, work));
    } finally {
      requests.length = 0;
    }
  }

  /**
   * @param {string} name
   * @param {Range} range
   */
  async #fetchRange(name, [start, end]) {
    const piece = await this.#get(name, start, end);
    if (piece && (piece.offset > start || piece.offset + piece.bytes.length < Math.min(end, piece.size))) {
      this.#stale.add(name);
      throw new Error(`${name}: the download broke off`);
    }
    const size = piece?.size ?? -1;
    const known = this.#known.get(name);
    const pieces = known?.size === size ? known.pieces : [];
    this.#known.set(name, { size, pieces });
    if (!piece) return;
    pieces.push(piece);
    this.#kept += piece.bytes.length;
    this.#hasRanges ||= piece.bytes.length < size;
  }

  /**
   * @param {string} name
   * @param {number} start
   * @param {number} end
   * @returns {Promise<Piece | null>}
   */
  async #get(name, start, end) {
    if (typeof this.source !== "function")
      return fetchPiece(this.source ?? "", name, [start, end], this.#stale.has(name));
    const given = await this.source(name, start, end);
    if (!given) return null;
    if ("bytes" in given) return given;
    const bytes = given instanceof Uint8Array ? given : new Uint8Array(given);
    return { size: bytes.length, offset: 0, bytes };
  }

  trim() {
    if (this.#kept <= MOST_KEPT) return;
    for (const file of this.#known.values()) file.pieces = [];
    this.#kept = 0;
  }

  /** @param {string} [name] one file, or else all */
  forget(name) {
    for (const each of name ? [name] : [...this.#known.keys()]) {
      this.#known.delete(each);
      this.#stale.add(each);
    }
  }
}
