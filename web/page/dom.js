// Making and finding elements. Text only ever enters the page as text nodes.

import { sentence } from "./words.js";

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function byId(id, kind) {
  const element = document.getElementById(id);
  if (element instanceof kind) return element;
  throw new Error(`the page has no ${kind.name} #${id}`);
}

/** @param {string} id */
export const part = (id) => byId(id, HTMLElement);
/** @param {string} id */
export const button = (id) => byId(id, HTMLButtonElement);
/** @param {string} id */
export const input = (id) => byId(id, HTMLInputElement);
/** @param {string} id */
export const select = (id) => byId(id, HTMLSelectElement);

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function html(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 * @returns {SVGElement}
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @type {WeakMap<Element, unknown>} What each element was drawn from last. */
const drawnFrom = new WeakMap();

/**
 * Draws an element only if what it shows has changed. That keeps its focus, its selection, what the
 * user has typed, and a click that is half made.
 * @param {Element} element
 * @param {unknown} source all that it shows, compared by identity
 * @param {() => void} draw
 */
export function once(element, source, draw) {
  if (drawnFrom.has(element) && drawnFrom.get(element) === source) return;
  drawnFrom.set(element, source);
  draw();
}

/**
 * @param {string} id
 * @param {string} text
 */
export const say = (id, text) => once(part(id), text, () => (part(id).textContent = text));

/**
 * Gives a field a value. What the user then makes of it stays, until the value or its owner changes.
 * @param {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} field
 * @param {string} value
 * @param {string} owner
 */
export function fill(field, value, owner = "") {
  once(field, `${owner} ${value}`, () => field.value !== value && (field.value = value));
}

/**
 * Shows a message as a sentence, or hides its element if there is none. Backticks enclose commands.
 * @param {string} id
 * @param {string | null | undefined} text
 */
export function tell(id, text) {
  once(part(id), text || "", () => {
    const pieces = text ? sentence(text).split("`") : [];
    part(id).replaceChildren(...pieces.map((piece, index) => (index % 2 ? html("code", {}, piece) : piece)));
    part(id).hidden = !text;
  });
}

/**
 * Marks a button as of no use now. Unlike a disabled one it keeps the focus, and can say why.
 * @param {string} id
 * @param {boolean} isUseful
 */
export function enable(id, isUseful) {
  button(id).ariaDisabled = String(!isUseful);
}

/**
 * Makes a change that may remove the element with the focus, which then goes to the status line.
 * @param {() => void} change
 */
export function keepFocus(change) {
  const before = document.activeElement;
  change();
  const isLost = document.activeElement === document.body || document.activeElement?.getClientRects().length === 0;
  if (before !== document.body && isLost) part("status").focus({ preventScroll: true });
}

/**
 * Replaces the content of a list of buttons. Tab stops at one of them, and Up and Down reach the rest.
 * A keyboard user who was in the list stays in it.
 * @param {HTMLElement} list
 * @param {unknown} source as for `once`
 * @param {() => (Node | string)[]} children
 */
export function refill(list, source, children) {
  once(list, source, () => replaceButtons(list, children()));
}

/**
 * @param {HTMLElement} list
 * @param {(Node | string)[]} children
 */
function replaceButtons(list, children) {
  const wasInside = list.contains(document.activeElement);
  keepFocus(() => list.replaceChildren(...children));
  const buttons = [...list.querySelectorAll("button")];
  const current = buttons.find((button) => button.ariaCurrent === "true") ?? buttons[0];
  for (const button of buttons) button.tabIndex = button === current ? 0 : -1;
  if (wasInside) current?.focus({ preventScroll: true });
  list.scrollTop = current?.ariaCurrent === "true" ? current.offsetTop - list.clientHeight / 2 : 0;
  list.onkeydown = (event) => {
    const step = Number(event.key === "ArrowDown") - Number(event.key === "ArrowUp");
    if (step) event.preventDefault();
    if (step) buttons[buttons.findIndex((button) => button === event.target) + step]?.focus();
  };
}

/**
 * Gives a menu its options, unless it has them already.
 * @param {string} id
 * @param {string[][]} options each a value and its text
 */
export function offer(id, options) {
  const had = [...select(id).options].map(({ value, text }) => [value, text]);
  if (String(had) === String(options)) return;
  const chosen = select(id).value;
  select(id).replaceChildren(...options.map(([value, text]) => new Option(text, value, false, value === chosen)));
}

/**
 * Where a pointer is, in a drawing's own units.
 * @param {SVGSVGElement} drawing
 * @param {MouseEvent} event
 */
export function pointer(drawing, event) {
  return new DOMPoint(event.clientX, event.clientY).matrixTransform(drawing.getScreenCTM()?.inverse());
}

/**
 * @param {string} name
 * @param {string} text
 */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
