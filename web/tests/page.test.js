import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { serve } from "../../bindings/js/test/server.js";
import { startSession } from "./session.js";

let session;
// The time that the page gives for a build depends on the threads.
before(async () => (session = await startSession("--threads", "2")));
after(() => session?.close());

const MILL_IN_ONE = "#position=WW./B../.B./.....W/.../..B/..W_w_0_0";

test("a game with a capture is played to its end, with hints and undo", () =>
  session.visit("#variant=three", async (user) => {
    await user.press("Play");
    await user.pick("play-level", "perfect");
    await user.click("a1");
    assert.equal((await user.played()).length, 2);
    await user.press("Undo");
    assert.deepEqual([await user.played(), await user.men("white")], [[], ""]);
    for (let turn = 0; turn < 5; turn++) {
      await user.press("Hint");
      await user.click((await user.text("notice")).match(/^Hint: (\S+)\.$/)[1]);
    }
    assert.equal(await user.text("status"), "You won. White wins: Black has fewer than three men");
    assert.match((await user.played())[8], /x/);
    await user.press("Review this game");
    assert.equal(await user.text("review-summary"), "Mistakes: White 0, Black 0.");
    assert.match(await user.saved("Save game"), /\[Black "Perfect player"\][^]*1\. b2 [^]* 1-0\n$/);
  }));

test("the engine opens when the user takes Black, and stands in for the perfect player", () =>
  session.visit("", async (user) => {
    assert.match(await user.text("estimate"), /engine's estimate: .*depth \d+/);
    assert.match(await user.text("offers"), /About \d+ minutes and [\d.]+ GB[^]*morris build --tables/);
    await user.press("Play");
    await user.pick("play-side", "black");
    assert.equal((await user.played()).length, 1);
    assert.equal(await user.text("status"), "Your move, as Black");
    await user.pick("play-level", "perfect");
    assert.match(await user.text("play-note"), /level 8 stands in/);
    assert.match(await user.saved("Save game"), /\[White "Level 8"\]/);
  }));

test("with only outcomes, neither the page nor the record calls the computer perfect", async (t) => {
  // Another test builds this variant from nothing.
  const own = await startSession();
  t.after(() => own.close());
  own.build("--variant nine-holes --no-distances");
  await own.visit("#variant=nine-holes", async (user) => {
    await user.press("Play");
    await user.pick("play-level", "perfect");
    assert.doesNotMatch(await user.text("play-level"), /Perfect/);
    await user.click("a1");
    assert.match(await user.text("play-note"), /may fail to finish a win/);
    assert.match(await user.saved("Save game"), /\[Black "Safe player"\]/);
  });
});

test("blocked and repeated games say how they ended", () =>
  session.visit(MILL_IN_ONE, async (user) => {
    await user.type("position", "BBW/.W./.../BW..../.../.W./B.. w 0 0");
    await user.click("d2-d1");
    assert.equal(await user.text("status"), "White wins: Black is blocked");
    await user.type("position", "W../WW./.../....../.../BB./B.. w 0 0");
    for (const move of "a7-d7 a1-d1 d7-a7 d1-a1 ".repeat(2).trim().split(" ")) await user.click(move);
    assert.equal(await user.text("status"), "Draw by repetition");
  }));

test("a man is dragged, a capture chosen, and the link restores it all", () =>
  session.visit(MILL_IN_ONE, async (user, page) => {
    assert.equal(await user.text("status"), "White to move: White wins in 1 ply");
    const moves = await user.ranked();
    assert.equal(await page.locator("#ranked li").count(), moves.length);
    assert.equal(await page.locator(".badge").count(), new Set(moves.map(({ move }) => move.split("x")[0])).size);
    assert.equal(await page.locator(".badge[data-from=g4][data-to=g7]").textContent(), "W1");
    await user.drag("g4", "g7");
    assert.match(await user.text("notice"), /choose a ringed man to capture/);
    await user.click("b6");
    assert.deepEqual([await user.men("white"), await user.men("black")], ["a7 d7 g7 g1", "d5 f2"]);
    await user.press("Back");
    await page.reload();
    await user.settled();
    assert.deepEqual([await user.played(), await user.men("black")], [["g4-g7xb6"], "b6 d5 f2"]);
    await user.press("Forward");
    assert.match(await user.saved("Save position as SVG"), /^<svg[^]*<title>WWW\/\.\.\.\/\.B\./);
    await user.press("Back");
    await page.locator(".badge[data-from=g1][data-to=d1]").click();
    await user.settled();
    assert.deepEqual(await user.played(), ["g4-g7xb6", "g1-d1"]);
  }));

test("a position is edited, and a wrong one is refused with its reason", () =>
  session.visit("", async (user, page) => {
    await user.press("Edit position");
    await user.press("Clear");
    await user.click("a7 d7 g4 c3 c3");
    await page.check("#tool-black");
    await user.click("b6 d5 f2 e3");
    await page.check("#tool-erase");
    await user.click("e3");
    await user.reload();
    assert.equal(await page.inputValue("#edit-white"), "9");
    await user.press("Done");
    assert.match(await user.text("error"), /Choose the phase/);
    await page.check("#phase-moving");
    await user.press("Done");
    assert.equal(await user.focused(), "explore-edit");
    assert.equal(await page.inputValue("#position"), "WW./B../.B./.....W/.../..B/... w 0 0");
    assert.match(await user.text("status"), /White wins in 1 ply/);
    await user.type("position", "WW w 0 0");
    assert.match(await user.text("error"), /wrong length/);
    await user.type("typed-move", "a7-d7");
    assert.match(await user.text("error"), /d7 is occupied/);
    await user.type("position", "***@O@**/O**@***O/@******* w m s 3 0 4 0 0 0 -1 -1 -1 -1 0 0 1 ids:nodes");
    assert.equal(await user.men("white"), "b6 d6 d3");
  }));

test("a bad link keeps the game up to its fault, and a full stop does no harm", async () => {
  await session.visit("#moves=d6_d6", async (user) => {
    assert.match(await user.text("error"), /d6 is occupied/);
    await user.click("a1");
    assert.deepEqual(await user.played(), ["d6", "a1"]);
  });
  await session.visit("#variant=three&moves=b2_a1&ply=1.", async (user) => {
    assert.deepEqual([await user.played(), await user.men("black")], [["b2", "a1"], ""]);
  });
  await session.visit("#variant=chess", async (user) => {
    assert.match(await user.text("error"), /Unknown variant/);
    await user.click("a1");
    assert.deepEqual(await user.played(), ["a1"]);
  });
});

test("pasted games are reviewed, and their words stay text", () =>
  session.visit("", async (user, page) => {
    const markup = "<img src=x onerror=alert(1)>";
    await user.press("Review");
    await page.fill(
      "#review-text",
      `[White "${markup}"][Variant "three"] 1. B2 b3 2. a3 a2 {${markup}} 3. b1 b1\n1. d6 f4`,
    );
    await user.press("Review game");
    assert.match(await user.text("review-fault"), /Black's move 3: .*b1 is occupied/);
    assert.equal(await page.inputValue("#variant"), "three");
    assert.equal(await page.locator("#chart .slip").count(), await page.locator("#mistakes li").count());
    await page.getByRole("button", { name: /^3\. b1\?+ White: win in 1/ }).click();
    await user.press("Back");
    assert.equal(await page.inputValue("#comment"), markup);
    assert.equal(await page.locator("main img").count(), 0);
    await page.getByRole("button", { name: /^Better: c1x/ }).click();
    await user.settled();
    assert.match(await user.text("status"), /^White wins/);
    assert.match(await user.saved("Save game"), /3\. b1\?+\s+\{[^}]*Why:[^}]*\}\s+\(3\. c1x/);
    await page.setInputFiles("#review-file", {
      name: "games.txt",
      mimeType: "text/plain",
      buffer: Buffer.from("a1 *\n1. 5 14"),
    });
    await page.waitForFunction(() => document.querySelector("#review-fault").hidden);
    await user.settled();
    assert.equal(await page.locator("#review-game option").count(), 2);
  }));

test("a winning drill is solved against the longest defence", () =>
  session.visit("", async (user) => {
    await user.press("Practise");
    await user.pick("drill-men", "3-3-0-0");
    await user.pick("drill-goal", "win 5");
    assert.equal(await user.text("status"), "White to move and win in 5");
    await user.click((await user.ranked()).at(-1).move);
    assert.match(await user.text("notice"), /Try another move/);
    await user.press("Hint");
    for (let turn = 0; turn < 3; turn++) await user.click((await user.ranked())[0].move);
    assert.equal(await user.text("status"), "Solved with 1 hint: you won in 5 plies, after 1 wrong try");
  }));

test("a draw is held", () =>
  session.visit("", async (user) => {
    await user.press("Practise");
    await user.pick("drill-goal", "draw");
    assert.deepEqual(
      (await user.ranked()).slice(0, 2).map((move) => move.value),
      ["draw", "loss"],
    );
    for (let turn = 0; turn < 5 && !(await user.text("status")).startsWith("Solved"); turn++) {
      await user.click((await user.ranked())[0].move);
    }
    assert.equal(await user.text("status"), "Solved: you held the draw");
    await user.pick("variant", "six");
    assert.match(await user.text("offers"), /morris build --variant six/);
    session.build("--variant six --phase moving --max-total 9");
    await user.sees("status", /^White to move and /);
  }));

test("the keyboard alone moves and steps", () =>
  session.visit(MILL_IN_ONE, async (user, page) => {
    await page.focus("#variant");
    const keys = "Tab ArrowRight ArrowRight ArrowDown Enter ArrowUp Enter ArrowLeft ArrowDown ArrowDown Enter";
    for (const key of keys.split(" ")) await page.keyboard.press(key);
    await user.settled();
    assert.deepEqual(await user.played(), ["g4-g7xd5"]);
    for (const key of ["Tab", "ArrowLeft"]) await page.keyboard.press(key);
    await user.settled();
    await user.type("typed-move", "G4-G7 xf2");
    assert.deepEqual(await user.played(), ["g4-g7xd5", "g4-g7xf2"]);
  }));

test("records of Sanmill, PlayOK and GoldToken are read", () =>
  session.visit("#variant=six", async (user, page) => {
    for (const [text, moves] of [
      [
        '[Variant "Nine Men\'s Morris"]\r\n[PlyCount "5"]\r\n\r\n1.    d6    f4\r\n2.    d5    g1\r\n3.    d7xg1 *',
        "d6 f4 d5 g1 d7xg1",
      ],
      ['[Site "PlayOK"]\n1. 5 22 2. 8 24 3. 2x22 1-0', "d6 a1 d5 g1 d7xa1"],
      ["Place to d7\nPlace to a1\nPlace to d6\nPlace to g1\nPlace to d5, take a1", "d7 a1 d6 g1 d5xa1"],
    ]) {
      await user.review(text);
      assert.deepEqual(
        [(await user.played()).join(" ").replaceAll("?!", ""), await page.inputValue("#variant")],
        [moves, "standard"],
      );
      assert.match(await user.text("review-summary"), /^No move was judged/);
    }
    await page.setInputFiles("#review-file", {
      name: "old.pgn",
      mimeType: "text/plain",
      buffer: Buffer.from('[White "Jürgen"] d6', "latin1"),
    });
    await user.sees("error", /not UTF-8.*Latin-1/);
  }));

test("the last game chosen wins, and one with rules of its own loads", () =>
  session.visit("", async (user, page) => {
    await user.review('1. a1 *\n1. d1 *\n1. g1 *\n[Rules "lasker=true"]\n1. a4 d6 2. a4-a7 *');
    let wait = 600;
    await page.route("**/document?*", (route) => setTimeout(() => route.continue().catch(() => {}), (wait -= 200)));
    await page.focus("#review-game");
    for (let press = 0; press < 3; press++) await page.keyboard.press("ArrowDown");
    await user.settled();
    assert.equal(await page.inputValue("#review-game"), "4");
    assert.match((await user.played()).join(" "), /^a4 d6 a4-a7(\?!)?$/);
    assert.match(await user.text("rules-words"), /men may move before all are placed/);
  }));

test("a review has the players' reports, and its mistakes can be retried", () =>
  session.visit("", async (user) => {
    await user.review(
      '[Variant "three"][White "Ann"] 1. b2 b3 2. a3 a2 3. b1 *\n[Variant "three"][White "Ann"] 1. b2 *',
    );
    assert.match(await user.text("mistakes"), /Decided the game/);
    await user.press("Report on all games");
    assert.match(await user.text("players-rows"), /^Ann\s+0\/2\s+[12]/);
    await user.press("Retry Ann's mistakes");
    assert.equal(await user.text("status"), "White to move and keep the win");
    await user.click((await user.ranked())[0].move);
    assert.equal(await user.text("status"), "Solved: you kept the win");
    await user.pick("drill-men", "3-3-0-0");
    await user.pick("drill-goal", "win 3");
    assert.equal(await user.text("status"), "White to move and win in 3");
  }));

test("house rules are named, and go with the link, the record and the picture", async () => {
  const other = await startSession("--rule", "take-from-mills=true");
  let link;
  await other
    .visit("", async (user, page) => {
      assert.match(await user.text("rules-words"), /men in mills can be taken/);
      await user.click("d6");
      await page.click("#rules-summary");
      await page.fill("[name=no-progress]", "100");
      await user.press("Use these rules");
      assert.deepEqual([await user.played(), await user.text("clock")], [["d6"], "Clock: 0 of 100 plies"]);
      assert.match(await user.saved("Save game"), /\[Rules "take-from-mills=true no-progress=100"\]/);
      assert.match(await user.saved("Save position as SVG"), /men in mills can be taken/);
      link = new URL(await page.inputValue("#link")).hash;
    })
    .finally(() => other.close());
  await session.visit(link, async (user) => {
    assert.equal(
      await user.text("rules-words"),
      "Nine Men's Morris: men in mills can be taken, a move limit of 100 plies",
    );
  });
});

test("a move limit shows where it changes the value", async () => {
  const link = "#variant=three&rules=no-progress:2";
  await session.visit(link, async (user) => {
    assert.match(await user.text("status"), /White wins in 9 plies, but a draw rule draws it/);
    session.build("--variant three --rule no-progress=2");
    await user.sees("status", /White wins in 9 plies, but the 2-ply rule draws it/);
    await user.page.evaluate(() => (document.querySelector("#tables").open = true));
    await user.sees("tables-built", /the whole game.* under the move limit/);
  });
});

test("a protected man is refused, and the capture is still owed", () =>
  session.visit("#position=WW./B../.../.....W/.../.../BBB_w_0_0", async (user) => {
    await user.click("g4-g7xa1");
    assert.match(await user.text("notice"), /^a1 stands in a mill/);
    await user.click("b6");
    assert.deepEqual(await user.played(), ["g4-g7xb6"]);
  }));

test("unknown moves are in the engine's order, and a double click plays one ply", () =>
  session.visit("#moves=d6_a1_d5", async (user, page) => {
    assert.match(await user.text("values-title"), /an estimate/);
    assert.equal(await page.locator("#ranked b").first().innerText(), "d7");
    await page.locator("#ranked button").first().dblclick({ delay: 100 });
    await user.settled();
    assert.equal((await user.played()).length, 4);
  }));

test("the link with the key builds tables, and only those that fit", () =>
  session.visit(`#key=${session.key}`, async (user, page) => {
    assert(!page.url().includes(session.key) && !(await page.inputValue("#link")).includes(session.key));
    await user.press("Build: The whole game, outcomes only");
    await user.press("Cancel build");
    await user.sees("tables-note", /cancelled/);
    await user.pick("variant", "sunmill");
    assert(await page.isHidden("#tables-note"));
    assert.match(await user.text("offers"), /with distances\s+About .* [TP]B\. It does not fit/);
    assert.equal(await page.getByRole("button", { name: /^Build: The whole/ }).count(), 0);
    await user.pick("variant", "nine-holes");
    await user.reload();
    await user.press("Build: The whole game, with distances");
    await user.sees("status", /a draw with best play/);
    await user.sees("tables-built", /the whole game/);
  }));

test("the package's example page plays an endgame out", async (t) => {
  const server = await serve(fileURLToPath(new URL("../../bindings/js", import.meta.url)));
  t.after(() => server.close());
  await session.visit("", async (_, page) => {
    const example = await page.context().newPage();
    await example.goto(`${server.url}example/`);
    const shown = example.locator("#value").filter({ hasText: /^For white: \w+/ });
    await shown.waitFor();
    await example.click("#next");
    await example
      .locator("#value")
      .filter({ hasText: /^For black|wins/ })
      .waitFor();
  });
});
