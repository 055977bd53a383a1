// A game's value over time, as White sees it.

/** @import {Ply} from "./api.js" */
import { byId, once, pointer, svg } from "./dom.js";
import { after, lessonOf } from "./report.js";

const [WIDTH, HEIGHT, LEFT, REACH] = [400, 104, 68, 46];
const MIDDLE = HEIGHT / 2;
/** An estimate of so many hundredths of a man has three quarters of the full height. */
const LEAD = 200;

/** @param {Ply[]} plies */
const barWidth = (plies) => (WIDTH - LEFT - 2) / Math.max(plies.length, 1);

/**
 * The height of a move's bar: up if White wins, and taller the nearer the end is.
 * @param {Ply} ply
 */
function height(ply) {
  const { value, plies } = after(ply);
  if (ply.estimate) return REACH * Math.tanh(ply.estimate.after / LEAD) * (ply.side === "white" ? 1 : -1);
  if (value !== "win" && value !== "loss") return 0;
  const nearness = plies === null ? 0.7 : 0.35 + 0.65 / (1 + plies / 12);
  return REACH * nearness * ((value === "win") === (ply.side === "white") ? 1 : -1);
}

/**
 * @param {Ply[]} plies
 * @param {number | null} shown the plies that the board shows
 * @param {(shown: number) => void} onPick
 */
export function drawChart(plies, shown, onPick) {
  const chart = byId("chart", SVGSVGElement);
  once(chart, JSON.stringify([plies, shown]), () => draw(chart, plies, shown));
  const width = barWidth(plies);
  chart.onclick = (event) => onPick(Math.ceil((pointer(chart, event).x - LEFT) / width));
}

/**
 * @param {SVGSVGElement} chart
 * @param {Ply[]} plies
 * @param {number | null} shown
 */
function draw(chart, plies, shown) {
  const width = barWidth(plies);
  const bars = plies.flatMap((ply, index) => {
    const [x, rise] = [LEFT + index * width, height(ply)];
    const y = MIDDLE - Math.max(rise, 0);
    if (after(ply).value === "unknown" || ply.estimate) {
      const ground = svg("rect", { class: "unjudged", x, width, height: HEIGHT });
      return [ground, svg("rect", { class: "estimated", x, y, width, height: Math.abs(rise) })];
    }
    if (rise === 0) return svg("rect", { class: "even", x, y: MIDDLE - 1.5, width, height: 3 });
    return svg("rect", { class: rise > 0 ? "white" : "black", x, y, width, height: Math.abs(rise) });
  });
  const slips = plies.flatMap((ply, index) =>
    lessonOf(ply)
      ? svg("circle", {
          class: ply.mistake ? "slip" : "doubt",
          cx: LEFT + (index + 0.5) * width,
          cy: MIDDLE - height(ply),
          r: ply.decisive ? 7 : 4,
        })
      : [],
  );
  const labels = ["White wins", "Draw", "Black wins"].map((text, row) => svg("text", { x: 0, y: 22 + 34 * row }, text));
  if (plies.some((ply) => ply.estimate))
    labels.push(svg("text", { class: "legend", x: LEFT + 4, y: 12 }, "On grey: the engine's estimate"));
  const x = LEFT + Math.max(0, (shown ?? 0) - 0.5) * width;
  chart.setAttribute("viewBox", `0 0 ${WIDTH} ${HEIGHT}`);
  chart.replaceChildren(
    svg("rect", { class: "ground", x: LEFT, width: WIDTH - LEFT, height: HEIGHT, rx: 4 }),
    svg("line", { class: "axis", x1: LEFT, x2: WIDTH, y1: MIDDLE, y2: MIDDLE }),
    ...bars,
    ...labels,
    ...(shown === null ? [] : [svg("line", { class: "cursor", x1: x, x2: x, y2: HEIGHT })]),
    ...slips,
  );
}
