// No game is lost: by a reload, by Back, by another tab, by the network or by the browser's storage.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { User, startSession } from "./session.js";

let session;
before(async () => (session = await startSession()));
after(() => session?.close());

/** Passes the page's requests about a topic through `meddle`, which runs in the page. */
const intercept = (page, topic, meddle) =>
  page.evaluate(`{
    const plain = (window.plainFetch ??= window.fetch);
    let count = 0;
    window.fetch = async (address, options) => {
      if (address.includes("/${topic}?")) await (${meddle})(count++);
      return plain(address, { ...options, signal: undefined });
    };
  }`);

test("Explore keeps its variations and comments", () =>
  session.visit("#variant=three", async (user, page) => {
    await user.click("b2 a1 c3");
    await user.press("Back");
    await user.press("Back");
    await user.click("a3");
    await page.fill("#comment", "my idea");
    await user.reload();
    assert.deepEqual([await user.played(), await user.men("black")], [["b2", "a1", "a3", "c3"], "a3"]);
    await user.press("Make main line");
    await user.press("Delete from here");
    assert.deepEqual(await user.played(), ["b2", "a1", "c3"]);
    await user.reload();
    await user.press("Restore deleted line");
    assert.equal(await page.inputValue("#comment"), "my idea");
    await user.click("c1");
    await user.travel();
    assert.equal(await user.men("white"), "b2");
    await user.travel(1);
    assert.equal(await user.men("white"), "b2 c1");
    await user.press("Load");
    assert.equal((await user.played()).length, 5);
    await user.press("Start");
    assert.deepEqual(await user.played(), []);
    await page.locator("#recent-list .open").first().click();
    await user.settled();
    assert.equal((await user.played()).length, 5);
  }));

test("a game survives a reload and Back, and never changes once it is over", () =>
  session.visit("#variant=three", async (user, page) => {
    await user.press("Play");
    await user.pick("play-level", "1");
    await user.pick("play-side", "black");
    await user.click((await user.ranked())[0].move);
    const played = await user.played();
    await user.reload();
    assert.deepEqual(
      [await user.view(), await user.played(), await page.inputValue("#play-level")],
      ["Play", played, "1"],
    );
    await user.press("Back");
    await user.click("a2");
    assert.match(await user.text("notice"), /earlier position/);
    await user.press("Undo");
    assert.deepEqual(await user.played(), played.slice(0, 1));
    await user.press("Redo");
    await user.press("Resign");
    await user.press("No, play on");
    assert.equal(await user.text("status"), "Your move, as Black");
    await user.press("Resign");
    await user.press("Yes, resign");
    await user.pick("play-side", "white");
    assert.equal(await user.text("status"), "You lost. You resigned");
    await user.press("Rematch");
    assert.deepEqual([await user.text("status"), await user.played()], ["Your move, as White", []]);
    await user.press("Offer a draw");
    assert.equal(await user.text("status"), "Draw agreed");
    await user.travel();
    assert.deepEqual([await user.text("status"), await user.played()], ["You lost. You resigned", played]);
  }));

test("a review and a drill survive a reload and Back", () =>
  session.visit("", async (user, page) => {
    await user.review('[White "Ann"][Variant "three"] 1. b2 b3 2. a3 {hm} a2 3. b1');
    const mistakes = await user.text("mistakes");
    await user.press("Practise");
    const drill = [await user.men("white"), await user.text("status")];
    await user.reload();
    assert.deepEqual([await user.view(), await user.men("white"), await user.text("status")], ["Practise", ...drill]);
    assert.equal(await page.locator(".badge").count(), 0);
    await user.travel();
    await user.reload();
    assert.deepEqual([await user.view(), await user.text("mistakes")], ["Review", mistakes]);
    assert.match(await user.text("played"), /hm/);
    assert.match(await user.text("players-rows"), /^Ann/);
  }));

test("a second tab follows the first", () =>
  session.visit("#variant=three", async (user, page) => {
    await user.press("Play");
    await user.click("b2");
    const second = new User(await page.context().newPage());
    await second.page.goto(page.url());
    await second.settled();
    await second.click((await second.ranked())[0].move);
    const played = await second.played();
    await page.locator("#played button").nth(3).waitFor({ state: "attached" });
    await user.settled();
    assert.deepEqual([await user.played(), played.length], [played, 4]);
  }));

test("a move shows at once, and slow answers drop no click", () =>
  session.visit("#variant=three", async (user, page) => {
    await intercept(page, "analysis", () => (window.gate ??= new Promise((resolve) => (window.answer = resolve))));
    await user.clickQuickly("b2 a1 c3");
    assert.deepEqual([await user.men("white"), await user.text("status")], ["b2", "Waiting…"]);
    await page.evaluate(() => window.answer());
    await user.settled();
    assert.deepEqual([await user.men("white"), await user.men("black")], ["c3 b2", "a1"]);
  }));

test("a late answer does not overwrite a newer one", () =>
  session.visit("#variant=three&moves=b2_a1_c3", async (user, page) => {
    await intercept(page, "analysis", (count) => new Promise((resolve) => setTimeout(resolve, count ? 0 : 700)));
    await page.click("#step-back");
    await user.press("Back");
    assert.deepEqual([await user.men("white"), await user.men("black")], ["b2", ""]);
  }));

test("a failed request is tried again, and then Retry is offered", () =>
  session.visit("#variant=three", async (user, page) => {
    await user.press("Play");
    await intercept(page, "search", (count) => count !== 1 && count < 6 && Promise.reject(new TypeError("offline")));
    await user.click("b2");
    assert.equal((await user.played()).length, 2);
    await user.click((await user.ranked())[0].move);
    assert.equal(await user.text("error-text"), "The server does not answer; is morris serve running?");
    await user.press("Retry");
    assert.equal((await user.played()).length, 4);
  }));

test("damaged or full storage gives a message, and the game goes on", () =>
  session.visit("#variant=three", async (user, page) => {
    await user.click("b2");
    await page.evaluate(() => Object.keys(localStorage).forEach((key) => localStorage.setItem(key, '{"version":1')));
    await user.reload();
    assert.match(await user.text("damage"), /damaged/);
    assert.deepEqual(await user.played(), ["b2"]);
    await page.evaluate(() => {
      for (let size = 1 << 22, count = 0; size > 0;) {
        try {
          localStorage.setItem(`filler ${count++}`, "x".repeat(size));
        } catch {
          size >>= 1;
        }
      }
    });
    await user.press("Play");
    await user.click("a1");
    assert.match(await user.text("storage"), /full/);
    await user.reload();
    assert.deepEqual([await user.view(), (await user.played()).length], ["Play", 2]);
  }));

test("a stored document of version 1 opens", () =>
  session.visit("", async (user, page) => {
    const stored = readFileSync(new URL("../../tests/fixtures/document-v1.json", import.meta.url), "utf8");
    await page.evaluate((text) => localStorage.setItem("morris:doc:frozen", text), stored);
    await user.reload();
    await page.getByRole("button", { name: /^You – Level 2, 0-1/ }).click();
    await user.settled();
    assert.deepEqual([await user.view(), await user.played()], ["Play", ["a1", "b2!", "a3"]]);
    assert.equal(await user.text("status"), "You lost. You resigned");
  }));

test("the whole storage of a page of version 1 opens, in every view", () =>
  session.visit("", async (user, page) => {
    const frozen = readFileSync(new URL("../../tests/fixtures/storage-v1.json", import.meta.url), "utf8");
    const { storage, shown } = JSON.parse(frozen);
    await page.evaluate((storage) => Object.assign(localStorage, storage), storage);
    for (const { hash, view, played, men, comment } of shown) {
      await page.goto(`${session.url}${hash}`);
      await user.reload();
      const now = [await user.view(), await user.played(), await user.men("white"), await page.inputValue("#comment")];
      assert.deepEqual(now, [view, played, men, comment]);
    }
    await user.press("Review");
    await user.pick("review-game", "2");
    assert.equal((await user.played())[0], "a1??");
    assert(await page.isHidden("#damage"));
  }));
