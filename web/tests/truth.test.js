// The page shows nothing untrue, loses no work, and never stalls.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { startSession } from "./session.js";

let session;
before(async () => (session = await startSession()));
after(() => session?.close());

const CARELESS = '[Variant "three"][White "Ann"][Black "Bob"] 1. b2 b3 2. a3 a2 3. b1 *';
const MILL_IN_ONE = "#position=WW./B../.B./.....W/.../..B/..W_w_0_0";
const fail = (page, pattern) =>
  page.route(pattern, (route) => route.fulfill({ status: 507, json: { error: "broken" } }));

async function setRule(user, key, value) {
  await user.page.evaluate(() => (document.querySelector("#rules").open = true));
  const field = user.page.locator(`[name=${key}]`);
  await (typeof value === "boolean" ? field.setChecked(value) : field.fill(value));
  await user.press("Use these rules");
}

test("without its values a position shows none of another's, and moves can still be made", () =>
  session.visit("#variant=three", async (user, page) => {
    await fail(page, /analysis.*values=true/);
    await user.click("b2");
    assert.deepEqual([await page.locator(".badge, #ranked li").count(), await user.text("error-text")], [0, "Broken."]);
    assert.equal(await page.inputValue("#position"), ".../.W./... b 2 3");
    await fail(page, /analysis/);
    await user.click("a1");
    assert.deepEqual(
      [await user.men("black"), await page.inputValue("#position"), await page.inputValue("#fen")],
      ["a1", "", ""],
    );
    await page.unrouteAll();
    await user.press("Retry");
    assert.match(await user.text("status"), /^White to move: White wins/);
  }));

test("a drill claims nothing about a win of unknown distance", () =>
  session.visit("", async (user, page) => {
    await page.route(/analysis.*values=true/, async (route) => {
      const json = await (await route.fetch()).json();
      json.moves.splice(1, 0, { ...json.moves.pop(), value: "win", plies: null });
      await route.fulfill({ json });
    });
    await user.press("Practise");
    await user.click((await user.ranked()).at(-1).move);
    assert.match(await user.text("drill-note"), /is right/);
  }));

test("a mistake has its reason, its points and its refutation, and there is a way back", () =>
  session.visit("", async (user, page) => {
    await user.review(CARELESS);
    assert.match(await user.text("review-summary"), /decided by 3\. b1\?\?/);
    await user.press(/^2… a2\? Black/);
    assert.match(await user.text("aside"), /^2… a2\? It leaves a mill open: White closes it with c1x/);
    assert.equal(await page.locator(".point.marked").count(), 3);
    await user.press(/^Refutation: c1x/);
    assert.match(await user.text("aside"), /^The refutation of 2… a2\?/);
    await user.press("Back to the game");
    assert.equal(await user.men("black"), "b3 a2");
    await user.press("Retry Bob's mistakes");
    await user.click("a2");
    assert.match(await user.text("aside"), /^a2: It leaves a mill open/);
  }));

test("the played game is fixed, and analysis is a variation", () =>
  session.visit("", async (user, page) => {
    await user.review("1. d6 a1 2. d5 g1 3. d7xa1 1-0");
    const summary = await user.text("review-summary");
    await user.press("Last position");
    await user.click("b2 b4");
    await user.reload();
    assert.deepEqual(
      [await user.text("review-summary"), await user.text("aside-text")],
      [summary, "A variation, which was not played."],
    );
    assert.match(await user.saved("Save game"), /3\. d7xa1\s+\(3\. d7xa1\s+b2\s+4\. b4\)\s+1-0/);
    assert(await page.locator("#promote").isHidden());
    await user.press("Back to the game");
    await user.press("Delete from here");
    assert.match(await user.text("notice"), /stays as it was played/);
  }));

test("without tables the engine judges, and says so", () =>
  session.visit("", async (user, page) => {
    await user.review("1. d6 a1 2. d5 g1 *");
    assert.match(
      await user.text("review-summary"),
      /^No move was judged by a table\. Mistakes by the engine's estimate of 4 moves: White \d, Black 1/,
    );
    assert.match(await user.text("mistakes"), /2… g1\?! Black: seems a mistake Estimate/);
    assert.equal(await page.locator("#chart .slip, #players:visible").count(), 0);
  }));

test("a report on all games names its faults, lasts, and leads to each player's mistakes", () =>
  session.visit("#variant=three", async (user, page) => {
    await user.review(
      `[White "Cy"] *\n\n${CARELESS}\n\n[White "Ann"] 1. b2 b3 2. a3 a3 *\n\n[Variant "standard"] 1. d6 *`,
    );
    await user.press("Report on all games");
    await user.review("1. a1 *");
    await user.travel();
    await user.reload();
    assert.match(await user.text("players-caption"), /^All 4 games.*no table judges them: 1 move.*fault: game 3,/);
    await user.pick("review-game", "2");
    assert.deepEqual([(await user.played())[0], await page.locator("#players-rows tr").count()], ["b2", 5]);
    await user.press("Retry Ann's mistakes");
    await page.getByRole("button", { name: "Next mistake" }).dblclick({ delay: 60 });
    await user.settled();
    assert.match(await user.text("drill-about"), /^2 of 3\. In Ann against Bob.* Ann played b1 here, at move 3/);
  }));

test("a game without tags is read under the rules on screen", () =>
  session.visit("#variant=three&rules=flying:true", async (user) => {
    await user.review("1. b2 b3");
    assert.match(await user.text("rules-words"), /^Three Men's Morris: .*fl/);
    assert.match(await user.text("review-summary"), /^No move was judged by a table/);
  }));

test("other rules keep all that stays legal, and the page says what does not", () =>
  session.visit("#rules=lasker:true", async (user, page) => {
    await user.type("position", "start moves d6 f4 d6-d7");
    await user.press("Back");
    await user.click("a1");
    await page.fill("#comment", "mine");
    await setRule(user, "lasker", false);
    assert.deepEqual([await user.played(), await page.inputValue("#comment")], [["d6", "f4", "a1"], "mine"]);
    assert.match(await user.text("notice"), /game stops at White's move 2.*Recent games has it/);
    await setRule(user, "men", "10");
    assert.equal(await user.text("hand-white"), "White: 8 in hand");
    await user.press("Edit position");
    await user.click("g7");
    await setRule(user, "flying", false);
    assert.equal(await user.men("white"), "g7 d6 a1");
    await user.press("Play");
    await user.click("d2");
    const played = await user.played();
    await setRule(user, "no-progress", "50");
    assert.deepEqual([await user.played(), await user.text("status")], [played, "Your move, as White"]);
  }));

test("rules on an empty board, a typed hand and pasted text are kept", () =>
  session.visit("#moves=d6", async (user, page) => {
    await user.press("Play");
    await setRule(user, "flying", false);
    await user.press("Explore");
    await user.press("Edit position");
    await page.fill("#edit-white", "4");
    await page.fill("#edit-black", "999999");
    await user.click("a1");
    assert.deepEqual([await page.inputValue("#edit-white"), await page.inputValue("#edit-black")], ["4", "9"]);
    await user.press("Review");
    await page.fill("#review-text", "1. a1 and so on");
    await user.reload();
    assert.equal(await page.inputValue("#review-text"), "1. a1 and so on");
    await user.press("Play");
    assert.match(await user.text("rules-words"), /no flying/);
  }));

test("controls stay put, a double click acts once, and Redo goes with the first new move", () =>
  session.visit("#moves=a1_d6_d1_f4", async (user, page) => {
    await user.click("g1");
    await page.mouse.dblclick(...(await user.centre("d6")), { delay: 60 });
    await user.settled();
    assert.equal((await user.played()).length, 5);
    await user.press("Play from here");
    const places = () =>
      page.$$eval("#play button, #game .links button", (all) => all.map((one) => [one.offsetLeft, one.offsetTop]));
    const before = await places();
    await user.click("b2");
    await user.press("Undo");
    await page.dblclick("#play-redo", { delay: 60 });
    await user.press("Hint");
    assert.deepEqual([await places(), (await user.played()).length], [before, 2]);
    await user.press("Undo");
    await user.click("e5");
    await user.press("Redo");
    assert.equal((await user.played())[0], "e5");
  }));

test("the computer's move is due until it is made, whatever is pressed in between", () =>
  session.visit("#variant=three", async (user, page) => {
    await user.press("Play");
    await fail(page, /search/);
    await user.click("b2");
    await user.saved("Save game");
    assert.deepEqual(
      [await user.text("status"), await page.isVisible("#retry")],
      ["The computer could not move", true],
    );
    await page.unrouteAll();
    await user.press("Hint");
    assert.equal((await user.played()).length, 2);
  }));

test("two people play under their names, see no values, and get a review at the end", () =>
  session.visit("#variant=three", async (user, page) => {
    await user.press("Play");
    await user.pick("play-level", "person");
    await page.fill("#play-white", "Ann <b>");
    await page.fill("#play-black", "Bob");
    await user.click("b2 b3 a3 c3");
    await user.press("Undo");
    await user.reload();
    assert.deepEqual(
      [await user.text("status"), await page.inputValue("#play-black")],
      ["Bob to move, as Black", "Bob"],
    );
    for (const name of ["Hint", "Review this game"]) await user.press(name);
    assert.deepEqual([await user.view(), await page.locator(".badge, .hint, #ranked li").count()], ["Play", 0]);
    await user.click("a2 c1xa2");
    assert.match(await user.text("status"), /^Ann <b> won\./);
    const [download] = await Promise.all([page.waitForEvent("download"), user.press("Save game")]);
    assert.match(download.suggestedFilename(), /^20\d\d-\d\d-\d\d-ann-b-bob\.pgn$/);
    for (let twice = 0; twice < 2; twice++) {
      await user.press("See the review");
      assert.match(await user.text("players-rows"), /^Ann <b>\s+1\/1[^]*Bob\s+0\/1/);
      await user.press("Practise");
      await user.press("Play");
    }
    await user.press("Rematch");
    assert.equal(await user.text("status"), "Bob to move, as White");
    const listed = await page.locator("#recent-list .open").allInnerTexts();
    assert.deepEqual(listed.map((row) => row.match(/\n(\w+) · Three Men's Morris: the usual rules/)[1]).sort(), [
      "Play",
      "Review",
    ]);
    assert.equal((await user.saved("Save all games")).match(/\[Date "20/g).length, 2);
  }));

test("the engine's move is the first of its list, and long labels fit their pills", () =>
  session.visit("#moves=d6_f4", async (user, page) => {
    assert.equal(
      await page.locator("#ranked b").first().innerText(),
      (await user.text("estimate")).match(/depth \d+: ([\w-]+)/)[1],
    );
    await page.route(/analysis.*values=true/, async (route) => {
      const json = await (await route.fetch()).json();
      await route.fulfill({
        json: { ...json, moves: json.moves.map((move) => ({ ...move, value: "win", plies: 188 })) },
      });
    });
    await page.goto(page.url().replace(/#.*/, MILL_IN_ONE));
    await page.locator(".badge").first().waitFor();
    const spills = (all) => all.filter((one) => one.lastChild.getBBox().width > one.firstChild.getBBox().width).length;
    assert.equal(await page.$$eval(".badge", spills), 0);
  }));
