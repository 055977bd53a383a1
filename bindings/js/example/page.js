// Serve the package's folder, and open example/index.html.

import { Morris } from "../index.js";

// For more than the embedded endgames: Morris.open({ tables: "https://your.site/tables/" })
const morris = await Morris.open();
const first = "W.W/B../..B/.W..../.../..B/... w 0 0";
/** @type {string[]} */
const moves = [];
const part = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

async function show() {
  const {
    side,
    value,
    plies,
    ending,
    moves: [best],
  } = await morris.analyse(first, { moves });
  part("board").setAttribute("src", `data:image/svg+xml,${encodeURIComponent(await morris.svg(first, { moves }))}`);
  part("value").textContent = ending?.text ?? `For ${side}: ${value} ${plies ?? ""}`;
  part("next").onclick = () => best && moves.push(best.move) && show();
}

await show();
