// The swing ban, captures from the hand and removals from a full board, as a player meets them.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { startSession } from "./session.js";

let session;
before(async () => (session = await startSession()));
after(() => session?.close());

const SWINGING = "WWW/W.W/.../....../B.B/.B./B.B_w_0_0";
const SWING_BACK = ["d7-d6xd2", "a1-d1", "d6-d7xd1"];

test("the board says why a banned move is illegal, clicked or typed", () =>
  session.visit(`#variant=morabaraba&position=${SWINGING}`, async (user) => {
    await user.click("d7-d6xd2");
    await user.click("a1-d1");
    await user.click("d6-d7");
    assert.match(await user.text("notice"), /d6 has just come from d7/);
    await user.reload();
    await user.type("typed-move", "d6-d7xd1");
    await user.page
      .getByText(/swing ban/)
      .first()
      .waitFor();
    assert.deepEqual(await user.played(), SWING_BACK.slice(0, 2));
  }));

test("a link that breaks the ban opens whole, as twelve", () =>
  session.visit(
    `#variant=morabaraba&rules=usual&position=${SWINGING}&moves=${SWING_BACK.join("_")}`,
    async (user, page) => {
      assert.deepEqual([await page.inputValue("#variant"), await user.played()], ["twelve", SWING_BACK]);
    },
  ));

test("a stored game of Morabaraba without the ban is one of twelve, and leaves room for the tournament game", () =>
  session.visit("", async (user, page) => {
    const moves = SWING_BACK.map((move, plies) => ({ ply: plies + 1, move, mark: "", comment: "", preface: "" }));
    const rules = { men: "12", "full-board": "draw" };
    const content = {
      variant: "morabaraba",
      rules,
      position: SWINGING.replaceAll("_", " "),
      result: "*",
      comment: "",
      moves,
    };
    const stored = { version: 1, id: "old", view: "explore", changed: 1, here: [], content, details: {}, deleted: [] };
    await page.evaluate((text) => {
      localStorage.setItem("morris:doc:old", text);
      localStorage.setItem("morris:last:explore:morabaraba", "old");
    }, JSON.stringify(stored));
    await user.reload();
    await page.locator("#recent-list .open").first().click();
    await user.settled();
    assert.deepEqual([await page.inputValue("#variant"), await user.played()], ["twelve", SWING_BACK]);
    await user.pick("variant", "morabaraba");
    assert.deepEqual([await page.inputValue("#variant"), await user.played()], ["morabaraba", []]);
  }));

test("in Dooz a mill takes from the hand, and a full board gives a removal", async () => {
  await session.visit("#variant=dooz", async (user) => {
    for (const move of ["a1", "d6", "d1", "d2", "g1"]) await user.click(move);
    assert.deepEqual([await user.men("black"), (await user.played()).length], ["d6 d2", 5]);
    assert.match(await user.text("hand-black"), /9/);
  });
  await session.visit("#variant=dooz&position=WBW/BWB/WBW/BWBWBW/BWB/WBW/BWB_w_0_0", async (user) => {
    await user.click("a7");
    assert.match(await user.text("notice"), /board is full/);
    await user.click("d7");
    await user.reload();
    assert.deepEqual(await user.played(), ["xd7"]);
  });
});
