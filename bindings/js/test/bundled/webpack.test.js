// Run it in a copy of the folder above, after installing webpack and the package here.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import webpack from "webpack";
import { serve } from "../server.js";

const here = fileURLToPath(new URL(".", import.meta.url));
const site = join(here, "site");
const PAGE = '<!doctype html><script src="/main.js"></script>';

/** What the app reports, on a host that gives its page for every address that `isLost`. */
async function answerInChromium(isLost) {
  const server = await serve(site);
  const answer = new Promise((resolve) => {
    server.take = (path, response) => {
      if (path.startsWith("/answer/")) resolve(decodeURIComponent(path.slice("/answer/".length)));
      return isLost(path) && response.writeHead(200, { "Content-Type": "text/html" }).end(PAGE);
    };
  });
  const quiet = ["--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"];
  const root = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  const profile = `--user-data-dir=${mkdtempSync(join(here, "profile-"))}`;
  const options = ["--headless", "--disable-gpu", ...quiet, ...root, profile, server.url];
  const browser = spawn(process.env.CHROMIUM ?? "chromium", options, { stdio: "ignore", timeout: 120_000 });
  const ended = once(browser, "exit");
  const text = await Promise.race([answer, ended.then(() => "the browser has ended")]);
  browser.kill();
  await ended;
  server.close();
  return text;
}

test("webpack needs no settings, and a module that is not there is explained", async () => {
  const stats = await promisify(webpack)({
    mode: "production",
    context: here,
    entry: "./app.js",
    output: { path: site },
  });
  assert.deepEqual(stats.compilation.errors, []);
  writeFileSync(join(site, "index.html"), PAGE);
  assert.equal(await answerInChromium((path) => path.startsWith("/tables/")), '{"value":"win","plies":1}');
  assert.match(await answerInChromium((path) => path.endsWith(".wasm")), /optimizeDeps/);
});
