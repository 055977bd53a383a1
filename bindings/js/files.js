// The bytes of table files. WebAssembly cannot wait for them, so a read of bytes that are not here is noted
// and fails. They are then fetched, and the question is asked again.

/** @import {TableSource} from "./index.js" */
/** @typedef {{size: number, offset: number, bytes: Uint8Array}} Piece */

/** The least that is fetched of a large file. */
const PAGE = 1 << 16;
/** Between questions, bytes beyond so many are dropped. WebAssembly keeps what it has decoded. */
const MOST_KEPT = 48 << 20;

/**
 * @param {string | URL} folder
 * @param {string} name
 * @param {number} start
 * @param {number} end
 * @returns {Promise<Piece | null>}
 */
async function fetchPiece(folder, name, start, end) {
  // A pack's files are always read whole.
  const range = name.endsWith(".pack") || name.endsWith(".index") ? [] : [["Range", `bytes=${start}-${end - 1}`]];
  const response = await fetch(`${String(folder).replace(/\/$/, "")}/${name}`, { headers: Object.fromEntries(range) });
  if (response.status === 404) return null;
  if (!response.ok) throw new Error(`${name}: the server answered with status ${response.status}`);
  const bytes = new Uint8Array(await response.arrayBuffer());
  if (response.status !== 206) return { size: bytes.length, offset: 0, bytes };
  const [, offset, size] = response.headers.get("Content-Range")?.match(/(\d+)-\d+\/(\d+)/) ?? [];
  if (!size) throw new Error(`${name}: the server must expose the header Content-Range to this site`);
  return { size: Number(size), offset: Number(offset), bytes };
}

export class Files {
  /** @type {Map<string, {size: number, pieces: Piece[]}>} The size is -1 if there is no such file. */
  #known = new Map();
  #kept = 0;
  /** @type {{name: string, start: number, end: number} | null} The first read that failed. */
  wanted = null;

  /** @param {TableSource | undefined} source */
  constructor(source) {
    this.source = source;
  }

  /** @param {string} name */
  size(name) {
    const size = this.source ? this.#known.get(name)?.size : -1;
    if (size === undefined) this.wanted ??= { name, start: 0, end: 1 };
    return size ?? -2;
  }

  /**
   * @param {string} name
   * @param {number} start
   * @param {Uint8Array} buffer
   */
  read(name, start, buffer) {
    const end = start + buffer.length;
    const piece = this.#known.get(name)?.pieces.find(({ offset, bytes }) => offset <= start && end <= offset + bytes.length);
    if (piece) buffer.set(piece.bytes.subarray(start - piece.offset, end - piece.offset));
    else this.wanted ??= { name, start, end };
    return piece !== undefined;
  }

  /** @param {{name: string, start: number, end: number}} wanted */
  async fetch({ name, start, end }) {
    const piece = await this.#get(name, start - (start % PAGE), Math.ceil(end / PAGE) * PAGE);
    if (piece && (piece.offset > start || piece.offset + piece.bytes.length < Math.min(end, piece.size))) {
      throw new Error(`${name}: the download broke off`);
    }
    const size = piece?.size ?? -1;
    const known = this.#known.get(name);
    this.#known.set(name, { size, pieces: [...(known?.size === size ? known.pieces : []), ...(piece ? [piece] : [])] });
    this.#kept += piece?.bytes.length ?? 0;
  }

  /**
   * @param {string} name
   * @param {number} start
   * @param {number} end
   */
  async #get(name, start, end) {
    if (typeof this.source !== "function") return fetchPiece(this.source ?? "", name, start, end);
    const whole = await this.source(name);
    if (!whole) return null;
    const bytes = whole instanceof Uint8Array ? whole : new Uint8Array(whole);
    return { size: bytes.length, offset: 0, bytes };
  }

  trim() {
    if (this.#kept <= MOST_KEPT) return;
    for (const file of this.#known.values()) file.pieces = [];
    this.#kept = 0;
  }

  /** @param {string} [name] one file, or else all */
  forget(name) {
    if (name) this.#known.delete(name);
    else this.#known.clear();
  }
}
