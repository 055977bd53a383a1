// The static site of a small game, with no server of ours.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { serve } from "../../bindings/js/test/server.js";
import { User, launch, visit } from "./session.js";

const folder = mkdtempSync(join(tmpdir(), "morris-site-"));
let browser;
/** Each is a site of Five Men's Morris, in the folder of this name. */
const SITES = { site: ["--rule", "no-progress=20"], unlimited: [] };
before(async () => {
  const make = fileURLToPath(new URL("../../bindings/js/site/make.js", import.meta.url));
  for (const [name, rules] of Object.entries(SITES)) {
    const game = ["--variant", "five", ...rules, "--tables", join(folder, "full")];
    execFileSync(process.env.MORRIS, ["build", "--no-distances", ...game], { stdio: "pipe" });
    execFileSync(process.execPath, [make, join(folder, name), ...game], { stdio: "pipe" });
  }
  browser = await launch();
});
after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

/** Plays the hints, until the game ends. */
async function followHints(user) {
  while ((await user.text("status")).startsWith("Your move")) {
    await user.press("Hint");
    await user.click((await user.text("notice")).match(/^Hint: (\S+)\.$/)[1]);
  }
  assert.match(await user.saved("Save game"), /"Perfect player"\]/);
}

async function playPerfect(user) {
  await user.press("Play");
  await user.pick("play-level", "perfect");
  await user.press("New game");
  await followHints(user);
  assert.match(await user.text("status"), /^Draw/);
}

/** The user takes the losing side, and holds out. Gives the plies before the first capture. */
async function defend(address, link) {
  let played;
  await visit(browser, address, async (user, page) => {
    await user.press("Play");
    await user.pick("play-level", "perfect");
    await page.goto(`${address}#${link}`);
    await user.sees("status", /Black wins/);
    await user.press("Play from here");
    await followHints(user);
    assert.match(await user.text("status"), /^You lost/);
    played = await user.played();
  });
  return played.findIndex((move) => move.includes("x")) + 1 || played.length;
}

test("the perfect player wins a long game, fetched in pieces", async (t) => {
  const server = await serve(folder);
  t.after(() => server.close());
  assert.equal(await defend(`${server.url}unlimited/`, "position=BBW/WBW/W.../.../BB._w_0_0"), 68);
  assert(server.ranges > 3);
});

test("it wins on the last ply before the move limit, from a host without ranges", async (t) => {
  const server = await serve(folder, { ranges: false });
  t.after(() => server.close());
  assert.equal(await defend(`${server.url}site/`, "position=BBW/..W/B..W/.../WBB_w_0_0"), 20);
});

test("it wins from a host whose ranges are of compressed files", async (t) => {
  const server = await serve(folder, { gzip: true });
  t.after(() => server.close());
  assert.equal(await defend(`${server.url}unlimited/`, "position=BBW/WBW/W.../.../BB._w_0_0"), 68);
  assert.ok(server.ranges > 0);
});

test("a game is played against the site, and again offline", async (t) => {
  const server = await serve(folder);
  t.after(() => server.close());
  await visit(browser, `${server.url}site/`, async (user, page) => {
    assert.equal(await user.text("status"), "White to move: a draw with best play");
    assert.equal(await user.text("limit-note"), "");
    await playPerfect(user);
    await page.evaluate(() =>
      navigator.serviceWorker.ready.then(() => (document.querySelector("#tables").open = true)),
    );
    await user.press("Fetch all, for use offline");
    await user.sees("tables-built", /works offline/);
    server.close();
    await user.reload();
    await playPerfect(user);
  });
});

test("a damaged or cut download gives no value, and can be fetched again", async (t) => {
  const server = await serve(folder);
  t.after(() => server.close());
  for (const spoil of [
    (bytes) => bytes.subarray(0, 30),
    (bytes) => bytes.map((byte, place) => byte ^ (place === 25)),
  ]) {
    server.spoil = (path, bytes) => (path.endsWith(".pack") ? spoil(bytes) : bytes);
    await visit(browser, `${server.url}site/`, async (user, page) => {
      assert.match(await user.text("error"), /could not be fetched whole|damaged/);
      assert.equal(await page.locator(".badge").count(), 0);
      server.spoil = (_, bytes) => bytes;
      await user.press("Retry");
      assert.equal(await user.text("status"), "White to move: a draw with best play");
    });
  }
});

test("a site offers its own game, and says plainly which file its host withholds", async (t) => {
  const server = await serve(folder);
  t.after(() => server.close());
  for (const [file, status, words] of [
    ["morris.wasm", 404, /host lacks the file morris\.wasm/],
    ["site.json", 500, /host failed to give the file site\.json \(status 500\)/],
    [".pack", 403, /host refuses the table \S+ \(status 403\)/],
  ]) {
    server.take = (path, response) => path.endsWith(file) && response.writeHead(status).end();
    await visit(browser, `${server.url}site/`, async (user, page) => {
      assert.match(await user.text("error"), words);
      server.take = () => false;
      await user.press("Retry");
      assert.equal(await user.text("status"), "White to move: a draw with best play");
      assert.deepEqual(await page.locator("#variant option").allInnerTexts(), ["Five"]);
    });
  }
});

test("a download that stalls shows its size, can be cancelled, and ends by itself", async (t) => {
  const server = await serve(folder);
  t.after(() => server.close());
  await visit(browser, `${server.url}unlimited/`, async (user, page) => {
    server.take = (path) => path.endsWith(".pack");
    await page.fill("#position", "BBW/WBW/W.../.../BB. w 0 0");
    await page.press("#position", "Enter");
    await user.sees("fetching", /Fetching tables: 0 bytes of [\d.]+ (kB|bytes)/);
    assert.deepEqual([await user.men("white"), await page.locator(".badge, #ranked li").count()], ["e5 b4 d4 a3", 0]);
    await user.press("Cancel download");
    assert.match(await user.text("error"), /was cancelled/);
    await user.press("Retry");
    assert.match(await user.text("error"), /has stalled/);
  });
});

test("the site says that it works offline only once that is so, also beside a second tab", async (t) => {
  const server = await serve(folder);
  t.after(() => server.close());
  const flip = (name) => (path, bytes) =>
    path.endsWith(name) ? bytes.map((byte, place) => byte ^ (place === bytes.length - 9)) : bytes;
  const address = `${server.url}unlimited/`;
  await visit(browser, address, async (user, page) => {
    server.spoil = flip("icon.svg");
    const second = new User(await page.context().newPage());
    await second.page.goto(address);
    await second.settled();
    const fetchAll = async (user, id, words) => {
      await user.page.evaluate(() => (document.querySelector("#tables").open = true));
      await user.press("Fetch all, for use offline");
      await user.sees(id, words);
    };
    server.spoil = (path, bytes) => flip("icon.svg")(path, flip("5-5-0-0.pack")(path, bytes));
    await fetchAll(user, "tables-note", /arrived damaged/);
    server.spoil = flip("icon.svg");
    await Promise.all([user, second].map((tab) => fetchAll(tab, "tables-note", /own files could not be kept/)));
    assert.match(await user.text("tables-built"), /still needs its host/);
    server.spoil = (_, bytes) => bytes;
    await fetchAll(second, "tables-built", /works offline/);
  });
});
