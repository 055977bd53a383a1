// Seeded random clicks, double clicks, reloads, and failed or late answers, on the server and the static
// site. SEED and STEPS choose other runs.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { serve } from "../../bindings/js/test/server.js";
import { startSession, visit } from "./session.js";

const GAME = ["--variant", "five", "--rule", "men=4"];
const SEED = Number(process.env.SEED ?? 1);
/** In each view. */
const STEPS = Number(process.env.STEPS ?? 50);
const RECORDS = '[White "Ann"] 1. c5 b4 2. a3 a5 3. e5 d2 4. e1 c4 *\n\n[Black "Ann"] 1. a5 b4 2. c5 d4 3. a1 1-0';
/** All but what leaves the game that has tables, or the view. */
const CONTROLS = "#left button, #right section button:not(#copy-link, #copy-fen), #recent-list .open";

const folder = mkdtempSync(join(tmpdir(), "morris-monkey-"));
let session;
before(async () => {
  session = await startSession(...GAME);
  session.build(GAME.join(" "));
  const make = fileURLToPath(new URL("../../bindings/js/site/make.js", import.meta.url));
  execFileSync(process.execPath, [make, folder, ...GAME, "--tables", session.tables], { stdio: "pipe" });
});
after(async () => {
  await session?.close();
  rmSync(folder, { recursive: true });
});

/** Park and Miller's generator. */
const seeded = (state) => () => (state = (state * 48271) % 2147483647) / 2147483647;

/** All that is on screen and in storage, at one instant. It runs in the page. */
function snapshot() {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const one = (selector) => document.querySelector(selector);
  const docs = Object.entries(localStorage).filter(([key]) => key.startsWith("morris:doc:"));
  return {
    view: one("main").dataset.view,
    link: one("#link").value,
    fields: [one("#fen").value, one("#explore").hidden ? "" : one("#position").value].filter(Boolean),
    status: one("#status").textContent,
    men: ["white", "black"].map((side) => all(`.point.${side}`).map((point) => point.dataset.point)),
    isWaiting: one("#board.waiting") !== null,
    isChoosing: one(".point.selected") !== null,
    badges: all(".badge").map(({ dataset, textContent }) => ({ ...dataset, text: textContent })),
    rows: all("#ranked button").map((row) => [row.children[0].textContent, row.children[1].textContent]),
    docs: docs.map(([, text]) => JSON.parse(text)),
  };
}

/** The full tables' analysis of a position and some moves. */
async function truth(position, clock, moves) {
  const query = new URLSearchParams({ position, clock, moves: moves.join(" ") });
  return (await fetch(`${session.url}api/five/analysis?${query}`)).json();
}

/** A pack may leave a distance out. */
const agrees = (outcome, plies, { value, plies: real }) =>
  value.startsWith(outcome.toLowerCase()) && (!plies || Number(plies) === real);

async function checkScreen({ view, link, fields, status, men, isWaiting, isChoosing, badges, rows }) {
  if (!view) return;
  if (view === "edit") return assert.deepEqual([badges, rows], [[], []]);
  const given = new URLSearchParams(new URL(link).hash.slice(1));
  const moves = (given.get("moves")?.split("_") ?? []).slice(0, given.get("ply") ?? undefined);
  const real = await truth(given.get("position") ?? "start", given.get("clock") ?? 0, moves);
  if (!isWaiting && !isChoosing) assert.deepEqual(men, [real.men.white, real.men.black]);
  for (const field of fields) assert.equal(field, real.position);
  if (["play", "practise"].includes(view) || isWaiting) assert.deepEqual([badges, rows], [[], []]);
  for (const [move, chip] of rows) {
    const [outcome, , plies] = chip.split(" ");
    assert(
      agrees(
        outcome,
        plies,
        real.moves.find((legal) => legal.move === move),
      ),
      `${move}: ${chip}`,
    );
  }
  for (const { from, to, text } of badges) {
    const fits = (move) =>
      from ? move.from === from && move.to === to : [move.to, move.from, ...move.captures].includes(to);
    assert(
      real.moves.some((move) => fits(move) && agrees(text[0], text.slice(1), move)),
      `${to}: ${text}`,
    );
  }
  const [, side, winner, plies] = status.match(/^(White|Black) to move: (?:(\w+) wins(?: in (\d+))?|a draw)/) ?? [];
  if (side)
    assert(
      side.toLowerCase() === real.side && agrees(winner ? (winner === side ? "win" : "loss") : "draw", plies, real),
      status,
    );
}

/** Every line of a document's tree, as far as each of its moves. */
function lines({ content }) {
  const path = [];
  return content.moves.map(({ ply, move }) => (path.splice(ply - 1, Infinity, move), path.join(" ")));
}

/** `asked` has the ids of the buttons that were pressed: the last first. */
async function checkGames(before, now, asked) {
  for (const old of before) {
    const doc = now.find(({ id }) => id === old.id);
    assert(doc, "a game is gone");
    const lost = lines(old).filter((line) => !lines(doc).includes(line));
    if (!["play-undo", "delete"].includes(asked[0])) assert.deepEqual(lost, []);
    assert.equal(doc.details.played ?? 0, old.details.played ?? doc.details.played ?? 0);
    if (doc.content.result === old.content.result) continue;
    assert.equal(old.content.result, "*");
    const { position, clock, moves } = doc.content;
    const { ending } = await truth(
      position,
      clock,
      moves.map(({ move }) => move),
    );
    // The answer to an offer may come late.
    assert(ending || asked[0] === "question-yes" || asked.find(Boolean) === "play-draw", "a game has ended unasked");
  }
}

/** Does one thing at random, and gives the id of the button that it pressed, if any. */
async function step(user, page, random) {
  const pick = (list) => list[Math.floor(random() * list.length)];
  const chance = random();
  if (chance < 0.04) return void (await page.reload());
  if (chance < 0.14) return void (await sleep(400 * random()));
  // Most people wait for the page, but not all.
  if (random() < 0.7) await page.waitForSelector("main[aria-busy=false]", { timeout: 600 }).catch(() => {});
  const isAsking = await page.locator("#question[open]").count();
  const isBoard = !isAsking && chance < 0.65;
  const selector = isAsking
    ? "#question button"
    : isBoard
      ? chance < 0.55
        ? ".point.open .dot"
        : ".point .dot"
      : CONTROLS;
  const target = await page.evaluate(
    ([selector, share]) => {
      const shown = [...document.querySelectorAll(selector)].filter((one) => one.checkVisibility());
      const chosen = shown[Math.floor(share * shown.length)];
      chosen?.scrollIntoView({ block: "center" });
      const { x, y, width, height } = chosen?.getBoundingClientRect() ?? {};
      return chosen && { place: [x + width / 2, y + height / 2], id: chosen.id || "other" };
    },
    [selector, random()],
  );
  if (!target) return undefined;
  await page.mouse.click(...target.place, { clickCount: pick([1, 1, 1, 2]) });
  return target.id;
}

/** With every answer coming again, the game in Play takes a move, and the computer answers it. */
async function checkGameGoesOn(user, page) {
  if (await page.locator("#question[open]").count()) await user.press("No, play on");
  if (!(await page.locator("main[data-view]").count())) await user.reload();
  await user.press("Play");
  await user.press("Last position");
  if (await page.isVisible("#retry")) await user.press("Retry");
  if (await page.locator("#status.over").count()) await user.press("New game");
  assert.match(await user.text("status"), /^Your move/);
  const before = (await user.played()).length;
  await user.type("typed-move", (await user.ranked(session.url))[0].move);
  assert((await user.played()).length > before);
  assert.match(await user.text("status"), /^(Your move|You won|You lost|Draw)/);
}

async function rampage(address, pattern) {
  const random = seeded(SEED);
  // The network has a generator of its own, as the number of requests depends on timing.
  const weather = seeded(SEED + 1);
  let isStormy = false;
  const meddle = async (route) => {
    const chance = isStormy ? weather() : 1;
    if (chance < 0.1) return route.abort();
    if (chance < 0.2) return route.fulfill({ status: 403, body: "" });
    if (chance < 0.5) await sleep(700 * weather());
    await route.continue().catch(() => {});
  };
  const prepare = (page) => page.context().route(pattern, meddle);
  await visit(
    session.browser,
    address,
    async (user, page) => {
      const seen = { values: 0, games: 0 };
      for (const view of ["Play", "Explore", "Review", "Practise"]) {
        await (view === "Review" ? user.review(RECORDS) : user.press(view));
        // What a static site has fetched can no longer fail.
        await page.evaluate(async () => Promise.all((await caches.keys()).map((name) => caches.delete(name))));
        await user.reload();
        isStormy = true;
        const asked = [];
        let { docs } = await page.evaluate(snapshot);
        for (let count = 0; count < STEPS; count++) {
          asked.unshift(await step(user, page, random));
          const now = await page.evaluate(snapshot);
          await Promise.all([checkScreen(now), checkGames(docs, now.docs, asked)]).catch((error) => {
            throw new Error(`${view}, step ${count}, after ${asked.slice(0, 4)}: ${now.link}`, { cause: error });
          });
          docs = now.docs;
          seen.values += now.badges.length;
          seen.games = docs.length;
        }
        isStormy = false;
        await user.settled();
        await checkGameGoesOn(user, page);
      }
      assert(seen.values > STEPS && seen.games > 3, JSON.stringify(seen));
    },
    { prepare, serviceWorkers: "block" },
  );
}

test("on the server, every value is true, no game is lost, and play goes on", () => rampage(session.url, /\/api\//));

test("and so on the static site", async (t) => {
  const server = await serve(folder);
  t.after(() => server.close());
  await rampage(server.url, /\/tables\//);
});
