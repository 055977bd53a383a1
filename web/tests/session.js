// A server with small tables, and a browser on its page.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { chromium, firefox } from "playwright-core";

const FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
export const inFirefox = process.env.BROWSER === "firefox";

export function launch() {
  const [variable, program] = inFirefox ? ["FIREFOX", "firefox-esr"] : ["CHROMIUM", "chromium"];
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, program));
  const executablePath = process.env[variable] ?? onPath.find(existsSync);
  assert(executablePath, `install ${program}, or set ${variable} to its path`);
  return inFirefox
    ? firefox.launch({ executablePath, channel: "moz-firefox" })
    : chromium.launch({ executablePath, args: FLAGS });
}

/** Runs a test on a new page. It fails on an uncaught error, and on any request to another site. */
export async function visit(browser, address, test, { prepare, ...options } = {}) {
  const context = await browser.newContext({ viewport: { width: 1200, height: 800 }, ...options });
  const page = await context.newPage();
  const errors = [];
  const isOwn = (url) => url.startsWith("data:") || url.includes(new URL(address).origin);
  page.setDefaultTimeout(Number(process.env.PATIENCE_MS ?? 30_000));
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("request", (request) => isOwn(request.url()) || errors.push(request.url()));
  try {
    await prepare?.(page);
    await page.goto(address);
    const user = new User(page);
    await user.settled();
    await test(user, page);
    assert.deepEqual(errors, []);
  } finally {
    await context.close();
  }
}

export async function startSession(...options) {
  const morris = process.env.MORRIS;
  assert(morris, "set MORRIS to the path of a built morris");
  const tables = mkdtempSync(join(tmpdir(), "morris-page-"));
  const build = (options) =>
    execFileSync(morris, ["build", "--tables", tables, ...options.split(" ")], { stdio: "pipe" });
  build("--variant three");
  const browser = await launch();
  const server = spawn(morris, ["serve", "--port", "0", "--tables", tables, ...options], {
    stdio: ["ignore", "pipe", "pipe"],
  });
  const keyLink = new Promise((resolve) =>
    createInterface(server.stderr).on("line", (line) => line.includes("#key=") && resolve(line)),
  );
  const [url] = await once(createInterface(server.stdout), "line");

  return {
    browser,
    build,
    tables,
    url,
    key: (await keyLink).split("#key=")[1],
    visit: (link, test, options) => visit(browser, url + link, test, options),
    async close() {
      server.kill();
      await browser.close();
      rmSync(tables, { recursive: true });
    },
  };
}

export class User {
  constructor(page) {
    this.page = page;
  }

  settled() {
    return this.page.waitForSelector("main[aria-busy=false]");
  }

  /** Waits until an element's text matches. */
  sees(id, pattern) {
    return this.page.locator(`#${id}`).filter({ hasText: pattern }).waitFor();
  }

  async reload() {
    await this.page.reload();
    await this.settled();
  }

  /** The browser's Back, or with 1 its Forward. */
  async travel(steps = -1) {
    const arrive = (steps) =>
      new Promise((resolve) => (addEventListener("popstate", () => resolve(), { once: true }), history.go(steps)));
    await this.page.evaluate(arrive, steps);
    await this.settled();
  }

  view() {
    return this.page.locator("nav [aria-current=true]").innerText();
  }

  focused() {
    return this.page.evaluate(() => document.activeElement.id || document.activeElement.tagName);
  }

  async review(text) {
    await this.press("Review");
    await this.page.evaluate(() => (document.querySelector("#review-source").open = true));
    await this.page.fill("#review-text", text);
    await this.press("Review game");
  }

  text(id) {
    return this.page.locator(`#${id}`).innerText();
  }

  async press(name) {
    const button = this.page.getByRole("button", { name, exact: true }).first();
    // A message may lie over the foot of the screen.
    await button.evaluate((element) => element.scrollIntoView({ block: "center" }));
    await button.click({ force: true });
    await this.settled();
  }

  async pick(id, value) {
    await this.page.selectOption(`#${id}`, value);
    await this.settled();
  }

  async type(id, text) {
    await this.page.fill(`#${id}`, text);
    await this.page.press(`#${id}`, "Enter");
    await this.settled();
  }

  async centre(point) {
    const dot = this.page.locator(`[data-point=${point}] .dot`);
    await dot.scrollIntoViewIfNeeded();
    const { x, y, width, height } = await dot.boundingBox();
    return [x + width / 2, y + height / 2];
  }

  /** Clicks the points of a move such as `g4-g7xb6`, one after another. */
  async click(move) {
    await this.clickQuickly(move);
    await this.settled();
  }

  async clickQuickly(move) {
    for (const point of move.split(/[-x ]/)) await this.page.mouse.click(...(await this.centre(point)));
  }

  async drag(from, to) {
    await this.page.mouse.move(...(await this.centre(from)));
    await this.page.mouse.down();
    await this.page.mouse.move(...(await this.centre(to)), { steps: 3 });
    await this.page.mouse.up();
    await this.settled();
  }

  men(side) {
    return this.page.$$eval(`.point.${side}`, (points) => points.map((point) => point.dataset.point).join(" "));
  }

  played() {
    return this.page.locator("#played button").allInnerTexts();
  }

  /** The server's ranked moves for the page's link. */
  async ranked(server) {
    const url = new URL(this.page.url());
    const link = new URLSearchParams(url.hash.slice(1));
    return (await (await fetch(`${server ?? `${url.origin}/`}api/${link.get("variant")}/analysis?${link}`)).json())
      .moves;
  }

  async saved(name) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(name)]);
    return Buffer.concat(await (await download.createReadStream()).toArray()).toString();
  }
}
