// Drawing a board, and turning clicks, drags and keys into chosen points.

/** @import {Layout, Path, Setup, Value} from "./api.js" */
import { byId, part, pointer, svg } from "./dom.js";
import { SIDES, brief, capital, letter } from "./words.js";

/**
 * @typedef {{x: number, y: number}} Place
 * @typedef {{point: string, from?: string, value: Value}} Badge On `point`, or on the line to it.
 * @typedef {object} Scene
 * @property {Setup} setup
 * @property {Path | null} [last] the move that led here
 * @property {string | null} [selected]
 * @property {string[]} [movable] men that can be picked up
 * @property {string[]} [targets] points that are ringed as the next choice
 * @property {string[]} [open] other points that can be chosen
 * @property {Badge[]} [badges]
 */

const STEP = 100;
const MARGIN = 62;
/** The size of names and labels in the drawing's units, and the least that they may have on the screen. */
const TEXT = 19;
const LEGIBLE_PX = 10;
/** With text so many times its usual size, a label has room only for its letter. */
const CROWDED = 1.45;
/** A finger that moves further than this is scrolling. */
const TAP_PX = 10;
/** @type {Record<string, Place | undefined>} */
const ARROWS = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/**
 * @param {Place} a
 * @param {Place} b
 */
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/**
 * @param {Place} a
 * @param {Place} b
 * @param {number} share of the way
 */
const between = (a, b, share) => ({ x: a.x + (b.x - a.x) * share, y: a.y + (b.y - a.y) * share });

export class Board {
  #root = byId("board", SVGSVGElement);
  #badges = svg("g", { "aria-hidden": "true" });
  #hints = svg("g", {});
  #names = svg("g", { "aria-hidden": "true" });
  /** @type {Scene | null} */
  #scene = null;
  /** How many times its usual size text is. */
  #zoom = 1;
  /** @type {Place} Where on the screen the last press was. */
  #pressedAt = { x: 0, y: 0 };
  /** @type {Map<string, Place & {element: SVGElement, man: SVGElement}>} */
  #points = new Map();
  /** @type {[string, string][]} */
  #lines = [];
  /** @type {string[]} */
  #movable = [];
  /** @type {string | null} */
  #dragged = null;
  /** What a press will do when it ends, unless it turns out to scroll the page. */
  #pressed = /** @type {(() => void) | null} */ (null);
  /** Called with a chosen point, and with the man's own point if one gesture gave both. */
  onChoose = /** @type {(point: string | null, from?: string) => void} */ (() => {});

  constructor() {
    this.#root.addEventListener("pointerdown", (event) => this.#press(event));
    this.#root.addEventListener("pointermove", (event) => this.#drag(event));
    this.#root.addEventListener("pointerup", (event) => this.#release(event));
    this.#root.addEventListener("pointercancel", (event) => this.#release(event));
    new ResizeObserver(() => this.#fit()).observe(this.#root);
  }

  /** Keeps names and labels legible, however small the board is drawn. */
  #fit() {
    const pixels = this.#root.getScreenCTM()?.a || 1;
    this.#zoom = Math.max(1, LEGIBLE_PX / (TEXT * pixels));
    this.#root.style.setProperty("--text", `${TEXT * this.#zoom}px`);
    this.#names.replaceChildren(...[...this.#points.keys()].map((name) => this.#name(name)));
    if (this.#scene) this.draw(this.#scene);
  }

  /**
   * A name stands on the diagonal that is furthest from its point's lines, where labels go, and from
   * other points.
   * @param {string} name
   */
  #name(name) {
    const here = this.#place(name);
    const reach = 29 + 7 * this.#zoom;
    const middles = this.#lines.map((line) => {
      const far = line.includes(name) ? this.#place(line[0] === name ? line[1] : line[0]) : null;
      return far ? between(here, far, 60 / distance(here, far)) : null;
    });
    const obstacles = [...middles, ...this.#points.values()].flatMap((place) => (place && place !== here ? place : []));
    const room = (/** @type {Place} */ place) => Math.round(Math.min(42, ...obstacles.map((other) => distance(place, other))));
    const corners = [[-1, 1], [1, 1], [-1, -1], [1, -1]].map(([x = 0, y = 0]) => ({ x: here.x + x * reach, y: here.y + y * reach }));
    const best = corners.reduce((best, corner) => (room(corner) > room(best) ? corner : best));
    return svg("text", { class: "name", x: best.x, y: best.y }, name);
  }

  /** @param {Layout} layout */
  build({ points, lines }) {
    const gap = Math.min(...points.flatMap((a, index) => points.slice(0, index).map((b) => distance(a, b))));
    const [left, top] = [Math.min(...points.map((p) => p.x)), Math.max(...points.map((p) => p.y))];
    const scaled = points.map((p) => ({ name: p.name, x: (p.x - left) / gap, y: (top - p.y) / gap }));
    const [width, height] = [Math.max(...scaled.map((p) => p.x)), Math.max(...scaled.map((p) => p.y))];
    // A small board is spread out, so that its men are no larger than a large one's.
    const step = STEP * Math.max(1, 5 / Math.max(width, height));
    const margin = MARGIN * Math.max(1, width / 7);
    this.#lines = lines;
    this.#points = new Map(scaled.map((p) => [p.name, this.#point(p.name, margin + p.x * step, margin + p.y * step)]));
    const strokes = lines.map(([from, to]) => this.#stroke(from, to, "line"));
    const elements = [...this.#points.values()].map((point) => point.element);
    elements[0]?.setAttribute("tabindex", "0");
    this.#root.setAttribute("viewBox", `0 0 ${width * step + 2 * margin} ${height * step + 2 * margin}`);
    this.#root.replaceChildren(...strokes, ...elements, this.#hints, this.#badges, this.#names);
    this.#badges.replaceChildren();
    this.#scene = null;
    this.#fit();
  }

  /**
   * @param {string} from
   * @param {string} to
   */
  joins(from, to) {
    return this.#lines.some((line) => line.includes(from) && line.includes(to));
  }

  /** @param {Scene} scene */
  draw(scene) {
    const { setup, last, selected, movable = [], targets = [], open = [], badges = [] } = scene;
    this.#scene = scene;
    const known = badges.filter((badge) => badge.value.value !== "unknown");
    this.#movable = movable;
    for (const [name, { element }] of this.#points) {
      const side = SIDES.find((side) => setup.men[side].includes(name));
      const states = {
        last: name === last?.from || name === last?.to,
        taken: last?.captures.includes(name),
        selected: name === selected,
        target: targets.includes(name),
        open: [movable, targets, open].some((points) => points.includes(name)),
      };
      const classes = Object.entries(states).filter(([, on]) => on).map(([state]) => state);
      element.setAttribute("class", ["point", side ?? "empty", ...classes].join(" "));
      const badge = known.find((badge) => badge.point === name && !badge.from);
      const slides = known.filter(({ from }) => from === name).map(({ point, value }) => `to ${point} ${brief(value)}`);
      const words = [name, side ?? "empty", states.selected && "selected", badge && brief(badge.value), ...slides];
      element.setAttribute("aria-label", words.filter(Boolean).join(", "));
    }
    this.#badges.replaceChildren(...known.map((badge) => this.#badge(badge)));
    for (const side of SIDES) {
      const men = Array.from({ length: setup.hands[side] }, () => document.createElement("i"));
      const words = setup.hands.white + setup.hands.black > 0 ? `${capital(side)}: ${men.length} in hand` : "";
      part(`hand-${side}`).replaceChildren(words, ...men);
    }
  }

  /**
   * Marks a move, or none.
   * @param {Path | null | undefined} path
   */
  hint(path) {
    const rings = [path?.to ?? [], path?.captures ?? []].flat().map((name) => {
      const { x, y } = this.#place(name);
      return svg("circle", { class: "hint", cx: x, cy: y, r: 40 });
    });
    this.#hints.replaceChildren(...rings, ...(path?.from && path.to ? [this.#stroke(path.from, path.to, "hint")] : []));
  }

  /**
   * @param {string} name
   * @returns {Place}
   */
  #place(name) {
    return this.#points.get(name) ?? { x: 0, y: 0 };
  }

  /**
   * @param {string} from
   * @param {string} to
   * @param {string} kind
   */
  #stroke(from, to, kind) {
    const [a, b] = [this.#place(from), this.#place(to)];
    return svg("line", { class: kind, x1: a.x, y1: a.y, x2: b.x, y2: b.y });
  }

  /**
   * @param {string} name
   * @param {number} x
   * @param {number} y
   */
  #point(name, x, y) {
    const man = svg("circle", { class: "man", r: 31 });
    const element = svg(
      "g",
      { transform: `translate(${x} ${y})`, role: "button", tabindex: -1, "data-point": name },
      svg("circle", { class: "reach", r: 45 }),
      svg("circle", { class: "dot", r: 9 }),
      svg("circle", { class: "ring", r: 38 }),
      man,
    );
    element.addEventListener("keydown", (event) => this.#key(event, name));
    return { x, y, element, man };
  }

  /** @param {Badge} badge */
  #badge({ point, from, value }) {
    const start = this.#place(from ?? point);
    const end = this.#place(point);
    const text = this.#zoom > CROWDED ? letter(value).charAt(0) : letter(value);
    const width = (16 + 11 * text.length) * this.#zoom;
    const height = 27 * this.#zoom;
    const { x, y } = between(start, end, from ? Math.min(0.56, 66 / distance(start, end)) : 0);
    const transform = `translate(${x} ${y})`;
    return svg(
      "g",
      { class: `badge ${value.value}`, transform, "data-to": point, ...(from && { "data-from": from }) },
      svg("rect", { x: -width / 2, y: -height / 2, width, height, rx: height / 2 }),
      svg("text", {}, text),
    );
  }

  /** @param {PointerEvent} event */
  #pointAt(event) {
    const place = pointer(this.#root, event);
    return [...this.#points].find(([, point]) => distance(point, place) < STEP / 2)?.[0] ?? null;
  }

  /** @param {PointerEvent} event */
  #press(event) {
    this.#pressed = null;
    if (event.button !== 0) return;
    this.#pressedAt = { x: event.clientX, y: event.clientY };
    const name = this.#pointAt(event);
    const slide = event.target instanceof Element && event.target.closest("[data-from]");
    if (slide instanceof SVGElement) {
      this.#pressed = () => this.onChoose(slide.dataset.to ?? null, slide.dataset.from);
    } else if (name && this.#movable.includes(name) && event.pointerType !== "touch") {
      this.#dragged = name;
      this.#root.setPointerCapture(event.pointerId);
      this.onChoose(name);
    } else if (name) {
      this.#pressed = () => this.onChoose(name);
    }
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    const point = this.#points.get(this.#dragged ?? "");
    if (!point) return;
    const { x, y } = pointer(this.#root, event);
    point.man.setAttribute("transform", `translate(${x - point.x} ${y - point.y})`);
  }

  /** @param {PointerEvent} event */
  #release(event) {
    const [from, pressed, done] = [this.#dragged, this.#pressed, event.type === "pointerup"];
    const name = done ? this.#pointAt(event) : null;
    [this.#dragged, this.#pressed] = [null, null];
    if (done && distance(this.#pressedAt, { x: event.clientX, y: event.clientY }) < TAP_PX) pressed?.();
    if (!from) return;
    this.#points.get(from)?.man.removeAttribute("transform");
    if (name && name !== from) this.onChoose(name, from);
  }

  /**
   * @param {KeyboardEvent} event
   * @param {string} name
   */
  #key(event, name) {
    const arrow = ARROWS[event.key];
    if (arrow) this.#moveFocus(name, arrow);
    else if (event.key === "Enter" || event.key === " ") this.onChoose(name);
    else if (event.key === "Escape") this.onChoose(null);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  /**
   * @param {string} name
   * @param {Place} way
   */
  #moveFocus(name, way) {
    const here = this.#place(name);
    /** @param {Place} p */
    const ahead = (p) => (p.x - here.x) * way.x + (p.y - here.y) * way.y;
    /** @param {Place} p */
    const cost = (p) => ahead(p) + 4 * Math.abs((p.x - here.x) * way.y - (p.y - here.y) * way.x);
    const [next] = [...this.#points.values()].filter((p) => ahead(p) > 0).sort((a, b) => cost(a) - cost(b));
    if (!next) return;
    for (const point of this.#points.values()) point.element.setAttribute("tabindex", point === next ? "0" : "-1");
    next.element.focus();
  }
}
