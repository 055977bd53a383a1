// Drawing a board, and turning clicks, drags and keys into chosen points.

/** @import {Layout, Path, Setup, Value} from "./api.js" */
import { isSecondClick } from "./clicks.js";
import { byId, once, part, pointer, svg } from "./dom.js";
import { SIDES, brief, capital, letter } from "./words.js";

/**
 * @typedef {{x: number, y: number}} Place
 * @typedef {{point: string, from?: string, value: Value}} Badge On `point`, or on the line to it.
 * @typedef {object} Scene
 * @property {Setup | null} setup none while it is on its way
 * @property {Path | null} [last] the move that led here
 * @property {string | null} [selected]
 * @property {string[]} [movable] men that can be picked up
 * @property {string[]} [targets] points that are ringed as the next choice
 * @property {string[]} [open] other points that can be chosen
 * @property {Badge[]} [badges]
 * @property {Path} [hint] a move to point out
 * @property {string[]} [marked] the points that a reason is about
 */

const STEP = 100;
const MARGIN = 62;
/** The size of names and labels in the drawing's units, and the least that they may have on the screen. */
const TEXT = 19;
const LEGIBLE_PX = 10;
/** With text so many times its usual size, a label has room only for its letter. */
const CROWDED = 1.45;
/** How far from its middle a badge of the usual size takes a click. */
const BADGE_REACH = 26;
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

/** @param {Setup["hands"]} hands */
function drawHands(hands) {
  for (const side of SIDES) {
    const men = Array.from({ length: hands[side] }, () => document.createElement("i"));
    const words = hands.white + hands.black > 0 ? `${capital(side)}: ${men.length} in hand` : "";
    part(`hand-${side}`).replaceChildren(words, ...men);
  }
}

export class Board {
  #root = byId("board", SVGSVGElement);
  #badges = svg("g", { "aria-hidden": "true" });
  #hints = svg("g", {});
  #names = svg("g", { "aria-hidden": "true" });
  /** @type {Scene | null} */
  #scene = null;
  /** How many times its usual size text is. */
  #zoom = 1;
  /** @type {Map<string, Place & {element: SVGElement, man: SVGElement}>} */
  #points = new Map();
  /** @type {[string, string][]} */
  #lines = [];
  /** @type {string[]} */
  #movable = [];
  /** @type {string | null} */
  #dragged = null;
  /** @type {(Place & {point: string, from: string})[]} The badges that stand on lines. */
  #slides = [];
  #variant = "";
  #onChoose;

  /** @param {(point: string | null, from?: string) => void} onChoose `from` if one gesture gave both points */
  constructor(onChoose) {
    this.#onChoose = onChoose;
    // A finger gives these events only for a tap, and none when it scrolls the page.
    this.#root.addEventListener("mousedown", (event) => this.#press(event));
    addEventListener("mousemove", (event) => this.#drag(event));
    addEventListener("mouseup", (event) => this.#release(event));
    new ResizeObserver(() => this.#fit()).observe(this.#root);
  }

  /** Keeps names and labels legible, however small the board is drawn. */
  #fit() {
    const pixels = this.#root.getScreenCTM()?.a || 1;
    this.#zoom = Math.max(1, LEGIBLE_PX / (TEXT * pixels));
    this.#root.style.setProperty("--text", `${TEXT * this.#zoom}px`);
    /** @type {Place[]} */
    const taken = [];
    this.#names.replaceChildren(...[...this.#points.keys()].map((name) => this.#name(name, taken)));
    if (this.#scene) this.draw(this.#scene);
  }

  /**
   * A name stands on the diagonal that is furthest from its point's lines, where labels go, and from
   * other points and names.
   * @param {string} name
   * @param {Place[]} taken by names so far, to which it adds
   */
  #name(name, taken) {
    const here = this.#place(name);
    const reach = 29 + 7 * this.#zoom;
    const middles = this.#lines.map((line) => {
      const far = line.includes(name) ? this.#place(line[0] === name ? line[1] : line[0]) : null;
      return far ? between(here, far, 60 / distance(here, far)) : null;
    });
    const obstacles = [...middles, ...this.#points.values(), ...taken].flatMap((place) =>
      place && place !== here ? place : [],
    );
    const room = (/** @type {Place} */ place) =>
      Math.round(Math.min(42, ...obstacles.map((other) => distance(place, other))));
    const corners = [
      [-1, 1],
      [1, 1],
      [-1, -1],
      [1, -1],
    ].map(([x = 0, y = 0]) => ({ x: here.x + x * reach, y: here.y + y * reach }));
    const best = corners.reduce((best, corner) => (room(corner) > room(best) ? corner : best));
    taken.push(best);
    return svg("text", { class: "name", x: best.x, y: best.y }, name);
  }

  /** @param {Layout} layout */
  build({ variant, points, lines }) {
    if (variant === this.#variant) return;
    this.#variant = variant;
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
    const { setup, last, selected, movable = [], targets = [], open = [], badges = [], marked = [] } = scene;
    this.#scene = scene;
    const known = badges.filter((badge) => badge.value.value !== "unknown");
    this.#movable = movable;
    for (const [name, { element }] of this.#points) {
      const side = SIDES.find((side) => setup?.men[side].includes(name));
      const states = {
        last: name === last?.from || name === last?.to,
        taken: last?.captures.includes(name),
        selected: name === selected,
        target: targets.includes(name),
        marked: marked.includes(name),
        open: [movable, targets, open].some((points) => points.includes(name)),
      };
      const classes = Object.entries(states)
        .filter(([, on]) => on)
        .map(([state]) => state);
      element.setAttribute("class", ["point", side ?? "empty", ...classes].join(" "));
      const badge = known.find((badge) => badge.point === name && !badge.from);
      const slides = known.filter(({ from }) => from === name).map(({ point, value }) => `to ${point} ${brief(value)}`);
      const words = [name, side ?? "empty", states.selected && "selected", badge && brief(badge.value), ...slides];
      element.setAttribute("aria-label", words.filter(Boolean).join(", "));
    }
    this.#root.classList.toggle("waiting", !setup);
    this.#slides = known.flatMap(({ point, from }) => (from ? { ...this.#badgePlace(point, from), point, from } : []));
    const labels = JSON.stringify([
      this.#variant,
      this.#zoom,
      known.map(({ point, from, value }) => [point, from, letter(value)]),
    ]);
    once(this.#badges, labels, () => this.#badges.replaceChildren(...known.map((badge) => this.#badge(badge))));
    this.#hint(scene.hint);
    drawHands(setup?.hands ?? { white: 0, black: 0 });
  }

  /** @param {Path | undefined} path */
  #hint(path) {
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

  /**
   * @param {string} point
   * @param {string} [from]
   */
  #badgePlace(point, from) {
    const start = this.#place(from ?? point);
    const end = this.#place(point);
    return between(start, end, from ? Math.min(0.56, 66 / distance(start, end)) : 0);
  }

  /** @param {Badge} badge */
  #badge({ point, from, value }) {
    const text = this.#zoom > CROWDED ? letter(value).charAt(0) : letter(value);
    const width = (16 + 11 * text.length) * this.#zoom;
    const height = 27 * this.#zoom;
    const { x, y } = this.#badgePlace(point, from);
    const transform = `translate(${x} ${y})`;
    return svg(
      "g",
      { class: `badge ${value.value}`, transform, "data-to": point, ...(from && { "data-from": from }) },
      svg("rect", { x: -width / 2, y: -height / 2, width, height, rx: height / 2 }),
      // Fonts differ in width, so a long label is fitted to its pill.
      svg(
        "text",
        text.length > 2 ? { textLength: width - 12 * this.#zoom, lengthAdjust: "spacingAndGlyphs" } : {},
        text,
      ),
    );
  }

  /** @param {MouseEvent} event */
  #pointAt(event) {
    const place = pointer(this.#root, event);
    return [...this.#points].find(([, point]) => distance(point, place) < STEP / 2)?.[0] ?? null;
  }

  /**
   * Badges may overlap on a small screen, so the nearest one counts, unless a point is nearer.
   * @param {MouseEvent} event
   */
  #slideAt(event) {
    const place = pointer(this.#root, event);
    const [nearest] = [...this.#slides].sort((a, b) => distance(a, place) - distance(b, place));
    const toPoint = Math.min(...[...this.#points.values()].map((point) => distance(point, place)));
    return nearest && distance(nearest, place) < Math.min(toPoint, BADGE_REACH * this.#zoom) ? nearest : null;
  }

  /** @param {MouseEvent} event */
  #press(event) {
    if (event.button !== 0 || isSecondClick()) return;
    const slide = this.#slideAt(event);
    const name = this.#pointAt(event);
    if (slide) return this.#onChoose(slide.point, slide.from);
    if (!name) return;
    this.#dragged = this.#movable.includes(name) ? name : null;
    this.#onChoose(name);
  }

  /** @param {MouseEvent} event */
  #drag(event) {
    const point = this.#points.get(this.#dragged ?? "");
    if (!point) return;
    const { x, y } = pointer(this.#root, event);
    point.man.setAttribute("transform", `translate(${x - point.x} ${y - point.y})`);
  }

  /** @param {MouseEvent} event */
  #release(event) {
    const from = this.#dragged;
    if (!from) return;
    this.#dragged = null;
    this.#points.get(from)?.man.removeAttribute("transform");
    const name = this.#pointAt(event);
    if (name && name !== from) this.#onChoose(name, from);
  }

  /**
   * @param {KeyboardEvent} event
   * @param {string} name
   */
  #key(event, name) {
    const arrow = ARROWS[event.key];
    if (arrow) this.#moveFocus(name, arrow);
    else if (event.key === "Enter" || event.key === " ") this.#onChoose(name);
    else if (event.key === "Escape") this.#onChoose(null);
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
