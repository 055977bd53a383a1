// A double click acts once. Its second click would meet whatever the first has put there.

/** A phone counts two quick taps as a double one even if they are on different points. */
const SAME_PLACE_PX = 12;

let last = { x: NaN, y: NaN };
let isRepeat = false;

/** Whether the press or click that is being handled is the second of a double click. */
export const isSecondClick = () => isRepeat;

/** @param {Element} quick whose buttons are meant to be clicked that fast */
export function dropSecondClicks(quick) {
  const note = (/** @type {MouseEvent} */ { detail, clientX: x, clientY: y }) => {
    isRepeat = detail > 1 && Math.hypot(x - last.x, y - last.y) < SAME_PLACE_PX;
    last = { x, y };
  };
  const drop = (/** @type {MouseEvent} */ event) => {
    const target = event.target instanceof Element && event.target.closest("button");
    if (event.detail < 2 || !isRepeat || !target || quick.contains(target)) return;
    event.stopPropagation();
    event.preventDefault();
  };
  document.addEventListener("mousedown", note, { capture: true });
  document.addEventListener("click", drop, { capture: true });
}
