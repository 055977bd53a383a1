// Plays whole games against the perfect player of a static site, over a slow link, and says what they cost.
//
//   MORRIS=PATH node web/tests/measure-site.js FOLDER [GAMES [ROUND_TRIP_MS]]
//
// FOLDER is a site of the standard game. Each game starts in a new browser profile, and the engine plays the user.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { serve } from "../../bindings/js/test/server.js";
import { launch, visit } from "./session.js";

const BYTES_A_MS = 10e6 / 8 / 1000;
const MOST_PLIES = 100;
const DEPTHS = [4, 6, 8];

/** A way to a server, whose connections share one slow line. `bytes` counts what comes back, with the headers. */
async function slowLink(url, roundTripMs) {
  let freeAt = 0;
  const proxy = createServer({ noDelay: true }, (client) => {
    const server = connect({ port: Number(new URL(url).port), host: "127.0.0.1", noDelay: true });
    let earlier = Promise.resolve();
    client.pipe(server);
    server.on("data", (chunk) => {
      link.bytes += chunk.length;
      freeAt = Math.max(freeAt, performance.now()) + chunk.length / BYTES_A_MS;
      const arrival = freeAt + roundTripMs;
      earlier = earlier.then(() => sleep(arrival - performance.now())).then(() => client.write(chunk));
    });
    server.on("close", () => earlier.then(() => client.end()));
    for (const socket of [client, server]) socket.on("error", () => client.destroy());
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const link = { url: `http://127.0.0.1:${proxy.address().port}/`, bytes: 0, close: () => proxy.close() };
  return link;
}

function engineMove(played, depth) {
  const words = [
    "search",
    "--json",
    "--no-tables",
    "--threads",
    "1",
    "--depth",
    String(depth),
    "--moves",
    played.join(" "),
  ];
  return JSON.parse(execFileSync(process.env.MORRIS, words)).move;
}

async function play(user, side, depth) {
  const waits = [];
  const timed = async (action) => {
    const started = performance.now();
    await action();
    waits.push(performance.now() - started);
  };
  await user.press("Play");
  await user.pick("play-level", "perfect");
  await timed(() => user.pick("play-side", side));
  let played = await user.played();
  while ((await user.text("status")).startsWith("Your move") && played.length < MOST_PLIES) {
    await user.clickQuickly(engineMove(played, depth));
    await timed(() => user.settled());
    played = await user.played();
  }
  const longest = Math.max(...waits);
  return `${played.length} plies (${await user.text("status")}), longest wait ${(longest / 1000).toFixed(1)} s at move ${waits.indexOf(longest)}`;
}

const [folder, games = "6", roundTripMs = "0"] = process.argv.slice(2);
const server = await serve(folder);
const link = await slowLink(server.url, Number(roundTripMs));
const browser = await launch();
for (let game = 0; game < Number(games); game++) {
  const side = game % 2 ? "black" : "white";
  const depth = DEPTHS[Math.floor(game / 2) % DEPTHS.length];
  link.bytes = 0;
  await visit(browser, link.url, async (user) => {
    const result = await play(user, side, depth);
    console.log(`${side} at depth ${depth}: ${result}, ${(link.bytes / 1e6).toFixed(1)} MB`);
  });
}
await browser.close();
link.close();
server.close();
