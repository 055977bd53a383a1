// Documents in the browser's storage. Each has a key of its own, so damage to one spares the others.
//
//   doc:ID                a document with work in it
//   draft:VIEW:VARIANT    the last one without, such as an empty board with its rules
//   last:VIEW:VARIANT     the ID of whichever was open last
//   file:ID               a text of several games, for as long as a document is one of them
//   text                  what stands in the field for games

/** @import {Game} from "./api.js" */
/** @import {ViewName} from "./doc.js" */
import { Doc, NewerVersion, newId } from "./doc.js";

/** @typedef {Game & {id: string, text: string}} File The game is that of the records that name none. */

const PREFIX = "morris:";
const DOC = "doc:";
const FILE = "file:";

/** @type {Map<string, string>} What the browser would not take. It lasts as long as the page. */
const unsaved = new Map();
/** @type {"damaged" | "newer" | null} Why a stored document did not open. */
let fault = null;
let hasAskedToPersist = false;

export const troubles = () => ({ isFull: unsaved.size > 0, fault });

/**
 * A browser may refuse its storage altogether.
 * @template T
 * @param {() => T} access
 */
export function attempt(access) {
  try {
    return access();
  } catch {
    return null;
  }
}

/** @param {string} key */
export const read = (key) => unsaved.get(key) ?? attempt(() => localStorage.getItem(PREFIX + key));

/**
 * @param {string} key
 * @param {string} text
 * @returns whether the browser keeps it
 */
export function write(key, text) {
  try {
    localStorage.setItem(PREFIX + key, text);
    unsaved.delete(key);
    return true;
  } catch {
    unsaved.set(key, text);
    return false;
  }
}

/** @param {string} key */
function erase(key) {
  unsaved.delete(key);
  attempt(() => localStorage.removeItem(PREFIX + key));
}

/** @param {string} kind such as `DOC` */
function ids(kind) {
  const stored = attempt(() => Object.keys(localStorage)) ?? [];
  const own = stored.filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
  return [...new Set([...own, ...unsaved.keys()])]
    .filter((key) => key.startsWith(kind))
    .map((key) => key.slice(kind.length));
}

/**
 * @param {Doc} doc
 * @returns whether `load` will find it, even after a reload
 */
export function save(doc) {
  const place = `${doc.view}:${doc.variant}`;
  const isListed = doc.hasWork || read(DOC + doc.id) !== null;
  const isKept = write(isListed ? DOC + doc.id : `draft:${place}`, String(doc));
  write(`last:${place}`, doc.id);
  if (isListed && !hasAskedToPersist) {
    hasAskedToPersist = true;
    // Without that, Safari deletes the storage of a site that has not been used for a week.
    globalThis.navigator?.storage?.persist?.().catch(() => {});
  }
  return isListed && isKept;
}

/** @param {string | null} text */
function parse(text) {
  try {
    return text ? Doc.parse(text) : null;
  } catch (error) {
    fault = error instanceof NewerVersion ? "newer" : "damaged";
    return null;
  }
}

/** @param {string | null} id */
export const load = (id) => (id ? parse(read(DOC + id)) : null);

/**
 * @param {ViewName} view
 * @param {string} variant
 */
export function last(view, variant) {
  const doc = load(read(`last:${view}:${variant}`)) ?? parse(read(`draft:${view}:${variant}`));
  return doc?.variant === variant ? doc : null;
}

/** All documents, the last changed first. */
export const all = () =>
  ids(DOC)
    .flatMap((id) => load(id) ?? [])
    .sort((a, b) => b.changed - a.changed);

/**
 * Also removes the files that no other document is from.
 * @param {Doc[]} docs
 * @returns {() => void} what brings them back
 */
export function remove(docs) {
  const keys = docs.map(({ id }) => DOC + id);
  const others = all().filter(({ id }) => !keys.includes(DOC + id));
  for (const { details } of docs) {
    const file = details.source?.file;
    if (file && !others.some((other) => other.details.source?.file === file)) keys.push(FILE + file);
  }
  const removed = new Map(keys.map((key) => [key, read(key)]));
  keys.forEach(erase);
  for (const [key, text] of [...unsaved]) write(key, text);
  return () => removed.forEach((text, key) => text && write(key, text));
}

/**
 * @param {string} id
 * @returns {File | null}
 */
export function loadFile(id) {
  const stored = attempt(() => JSON.parse(read(FILE + id) ?? "null"));
  if (stored) return stored;
  // Beside documents of version 1 there is one file, and it has no rules.
  const only = attempt(() => JSON.parse(read("file") ?? "null"));
  return only?.id === id
    ? { ...only, variant: only.variant === "morabaraba" ? "twelve" : only.variant, rules: {} }
    : null;
}

/**
 * The stored file of this text and game, or else a new one.
 * @param {string} text
 * @param {Game} game
 * @returns {File}
 */
export function fileOf(text, { variant, rules }) {
  const isSame = (/** @type {File | null} */ file) =>
    file?.text === text && file.variant === variant && JSON.stringify(file.rules) === JSON.stringify(rules);
  return ids(FILE).map(loadFile).find(isSame) ?? { id: newId(), text, variant, rules };
}

/** @param {File} file */
export const saveFile = (file) => write(FILE + file.id, JSON.stringify(file));
