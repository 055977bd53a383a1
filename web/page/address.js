// The page's address, which names a view, a document and a place in it. It also spells out the game, so
// that it opens in a browser that lacks the document.

/** @import {Layout, Rules} from "./api.js" */
import { ask } from "./api.js";
import { Doc, VIEWS } from "./doc.js";
import * as store from "./store.js";

/**
 * The link that others can open, as a fragment.
 * @param {Doc} doc
 * @param {Layout} layout
 */
export function shared(doc, layout) {
  const { ply } = doc.here;
  const end = doc.step(Infinity);
  const rules = Object.entries(doc.rules).filter(([key, value]) => layout.usual_rules[key] !== value);
  const parts = [
    ["variant", doc.variant],
    ["rules", rules.map(([key, value]) => `${key}:${value}`).join(" ") || "usual"],
    ["position", doc.position === "start" ? "" : doc.position],
    ["clock", String(doc.clock || "")],
    ["moves", end.path.join(" ")],
    ["ply", ply < end.ply ? String(ply) : ""],
  ];
  const spell = (/** @type {string} */ text) => encodeURIComponent(text).replace(/%2F|%3A|%2C/g, decodeURIComponent);
  const pair = (/** @type {string[]} */ [name, text = ""]) =>
    text ? `${name}=${spell(name === "variant" ? text : text.replaceAll(" ", "_"))}` : [];
  return `#${parts.flatMap(pair).join("&")}`;
}

/**
 * @param {Doc} doc
 * @param {Layout} layout
 * @param {"push" | "replace"} how
 * @param {boolean} isStored if not, the history's entry holds the document
 */
export function write(doc, layout, how, isStored) {
  const address = `#view=${doc.view}&doc=${doc.id}&${shared(doc, layout).slice(1)}`;
  const state = { address, doc: isStored ? null : String(doc) };
  try {
    if (how === "push" && address !== location.hash) history.pushState(state, "", address);
    else history.replaceState(state, "", address);
  } catch {
    // Browsers refuse changes that come too fast. The next one makes up for it.
  }
}

/** The address's parameters, without any punctuation of a sentence that the link ended. */
const parameters = () => new URLSearchParams(location.hash.slice(1).replace(/[.,;:!?)\]>]+$/, ""));

/** Takes the key for builds out of the address, so that no link that is copied from it has the key. */
export function takeKey() {
  const link = parameters();
  const key = link.get("key");
  link.delete("key");
  if (key) history.replaceState(null, "", `#${link}`);
  return key;
}

/** The document of this browser that the address names, at the place that it names. */
export function known() {
  const link = parameters();
  const isOurs = history.state?.address === location.hash;
  const doc = store.load(link.get("doc")) ?? (isOurs && history.state.doc ? Doc.parse(history.state.doc) : null);
  const moves = link.get("moves")?.split("_") ?? [];
  if (!doc) return null;
  // An address that somebody has changed is a link to another game.
  const position = link.get("position")?.replaceAll("_", " ") ?? "start";
  const isWhole = doc.root.follow(moves).ply === moves.length;
  if (!isOurs && !(isWhole && position === doc.position && link.get("variant") === doc.variant)) return null;
  doc.here = doc.root.follow(moves.slice(0, plyOf(link)));
  return doc;
}

/** @param {URLSearchParams} link */
function plyOf(link) {
  const ply = Number.parseInt(link.get("ply") ?? "");
  return ply >= 0 ? ply : Infinity;
}

/**
 * A new document with the game that the address spells out, as far as its moves are legal.
 * @param {string} usual the variant of a link that names none
 * @param {AbortSignal} signal
 */
export async function linked(usual, signal) {
  const link = parameters();
  const variant = link.get("variant") ?? usual;
  let reading = await read(link, variant, signal);
  const cut = (/** @type {string | null | undefined} */ fault) =>
    fault && `the link's game is shown up to its fault: ${fault}`;
  let fault = cut(reading.error ?? reading.warnings[0]);
  // Morabaraba is also a name of twelve, so a game that breaks the ban is of that one.
  if (reading.error && variant === "morabaraba" && !link.get("rules")?.includes("swing-ban")) {
    const free = await read(link, "twelve", signal);
    if (free.moves.length > reading.moves.length) {
      reading = free;
      fault = cut(free.error) ?? "this game breaks the swing ban, so it is opened as twelve, which has none";
    }
  }
  const isBare = !link.has("position") && !link.has("moves");
  const view = /** @type {Doc["view"]} */ (VIEWS.find((view) => isBare && view === link.get("view")) ?? "explore");
  const position = (link.get("position") ?? "start") === "start" ? "start" : reading.position;
  const doc = new Doc(view === "edit" ? "explore" : view, { ...reading, position, result: "*" });
  doc.here = doc.root.step(plyOf(link));
  return { doc, fault };
}

/**
 * The game that a link spells out, on the board of a variant.
 * @param {URLSearchParams} link
 * @param {string} variant
 * @param {AbortSignal} signal
 */
async function read(link, variant, signal) {
  /** @type {Rules} A link without `rules` takes the server's. */
  const rules = {};
  if (link.has("rules")) {
    Object.assign(rules, (await ask({ variant, rules }, "board", {}, signal)).usual_rules);
    const changed =
      link
        .get("rules")
        ?.split("_")
        .filter((rule) => rule !== "usual") ?? [];
    Object.assign(rules, Object.fromEntries(changed.map((rule) => rule.split(":"))));
  }
  const given = [...link].filter(([name]) => ["position", "clock", "moves"].includes(name));
  return ask({ variant, rules }, "document", Object.fromEntries(given), signal);
}
