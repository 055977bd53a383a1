// Documents in the browser's storage. Each has a key of its own, so damage to one spares the others.

/** @import {ViewName} from "./doc.js" */
import { Doc } from "./doc.js";
import { tell } from "./dom.js";

const PREFIX = "morris:";
const DOC = "doc:";

/** @type {Map<string, string>} What the browser would not take. It lasts as long as the page. */
const unsaved = new Map();

/** @param {string} key */
export function read(key) {
  try {
    return unsaved.get(key) ?? localStorage.getItem(PREFIX + key);
  } catch {
    return null;
  }
}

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

/** @param {Doc} doc */
export function save(doc) {
  if (!doc.hasWork && read(DOC + doc.id) === null) return false;
  const isKept = write(DOC + doc.id, String(doc));
  write(`last:${doc.view}:${doc.variant}`, doc.id);
  const advice = "this game lasts only as long as this tab. Save it to a file, or remove some recent games";
  tell("storage", isKept ? null : `the browser's storage is full or shut, so ${advice}`);
  return isKept;
}

/** @param {string | null} id */
export function load(id) {
  const text = id && read(DOC + id);
  try {
    return text ? Doc.parse(text) : null;
  } catch (error) {
    const isNewer = error instanceof Error && error.message.includes("newer");
    tell("damage", `a stored game was left as it is, because ${isNewer ? error.message : "it is damaged"}`);
    return null;
  }
}

/** @param {Doc} doc */
export function remove(doc) {
  unsaved.delete(DOC + doc.id);
  localStorage.removeItem(PREFIX + DOC + doc.id);
}

/**
 * @param {ViewName} view
 * @param {string} variant
 */
export function last(view, variant) {
  const doc = load(read(`last:${view}:${variant}`));
  return doc?.variant === variant ? doc : null;
}

/** All documents, the last changed first. */
export function all() {
  const keys = new Set(unsaved.keys());
  try {
    for (const key of Object.keys(localStorage)) if (key.startsWith(PREFIX)) keys.add(key.slice(PREFIX.length));
  } catch {
    // `save` tells of storage that is shut.
  }
  const ids = [...keys].filter((key) => key.startsWith(DOC)).map((key) => key.slice(DOC.length));
  return ids.flatMap((id) => load(id) ?? []).sort((a, b) => b.changed - a.changed);
}
