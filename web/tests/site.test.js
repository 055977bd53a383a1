// The static site of a small game, with no server of ours.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { serve } from "../../bindings/js/test/server.js";
import { launch, visit } from "./session.js";

const folder = mkdtempSync(join(tmpdir(), "morris-site-"));
let browser;
before(async () => {
  const game = ["--variant", "five", "--rule", "no-progress=20", "--tables", join(folder, "full")];
  execFileSync(process.env.MORRIS, ["build", "--no-distances", ...game], { stdio: "pipe" });
  const make = fileURLToPath(new URL("../../bindings/js/site/make.js", import.meta.url));
  execFileSync(process.execPath, [make, join(folder, "site"), ...game], { stdio: "pipe" });
  browser = await launch();
});
after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

/** Plays the hints against the perfect player, until the game ends. */
async function playPerfect(user) {
  await user.press("Play");
  await user.pick("play-level", "perfect");
  await user.press("New game");
  while ((await user.text("status")).startsWith("Your move")) {
    await user.press("Hint");
    await user.click((await user.text("notice")).match(/^Hint: (\S+)\.$/)[1]);
  }
  assert.match(await user.text("status"), /^Draw/);
  assert.match(await user.saved("Save game"), /\[Black "Perfect player"\]/);
}

test("a game is played against the site, and again offline", async (t) => {
  const server = await serve(folder);
  t.after(() => server.close());
  await visit(browser, `${server.url}site/`, async (user, page) => {
    assert.equal(await user.text("status"), "White to move: a draw with best play");
    assert.equal(await user.text("limit-note"), "");
    await playPerfect(user);
    await page.evaluate(() => navigator.serviceWorker.ready.then(() => (document.querySelector("#tables").open = true)));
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
  for (const spoil of [(bytes) => bytes.subarray(0, 30), (bytes) => bytes.map((byte, place) => byte ^ (place === 25))]) {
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
