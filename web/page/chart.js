// A game's value over time, as White sees it.

/** @import {Ply} from "./api.js" */
import { byId, pointer, svg } from "./dom.js";
import { after } from "./report.js";

const [WIDTH, HEIGHT, LEFT, REACH] = [400, 104, 68, 46];
const MIDDLE = HEIGHT / 2;

/**
 * The height of a move's bar: up if White wins, and taller the nearer the end is.
 * @param {Ply} ply
 */
function height(ply) {
  const { value, plies } = after(ply);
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
  const width = (WIDTH - LEFT - 2) / Math.max(plies.length, 1);
  const bars = plies.flatMap((ply, index) => {
    const [x, rise] = [LEFT + index * width, height(ply)];
    if (after(ply).value === "unknown") return svg("rect", { class: "unjudged", x, width, height: HEIGHT });
    if (rise === 0) return svg("rect", { class: "even", x, y: MIDDLE - 1.5, width, height: 3 });
    const y = MIDDLE - Math.max(rise, 0);
    return svg("rect", { class: rise > 0 ? "white" : "black", x, y, width, height: Math.abs(rise) });
  });
  const slips = plies.flatMap((ply, index) =>
    ply.mistake ? svg("circle", { class: "slip", cx: LEFT + (index + 0.5) * width, cy: MIDDLE - height(ply), r: ply.decisive ? 7 : 4 }) : [],
  );
  const labels = ["White wins", "Draw", "Black wins"].map((text, row) => svg("text", { x: 0, y: 22 + 34 * row }, text));
  const x = LEFT + Math.max(0, (shown ?? 0) - 0.5) * width;
  chart.setAttribute("viewBox", `0 0 ${WIDTH} ${HEIGHT}`);
  chart.replaceChildren(
    svg("rect", { class: "ground", x: LEFT, width: WIDTH - LEFT, height: HEIGHT, rx: 4 }),
    svg("line", { class: "axis", x1: LEFT, x2: WIDTH, y1: MIDDLE, y2: MIDDLE }),
    ...labels,
    ...bars,
    ...(shown === null ? [] : [svg("line", { class: "cursor", x1: x, x2: x, y2: HEIGHT })]),
    ...slips,
  );
  chart.onclick = (event) => onPick(Math.ceil((pointer(chart, event).x - LEFT) / width));
}
