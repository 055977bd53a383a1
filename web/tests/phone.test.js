// Small screens, fingers, keyboards and screen readers.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import axe from "axe-core";
import { startSession } from "./session.js";

let session;
before(async () => (session = await startSession()));
after(() => session?.close());

const PHONE = { viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true };
const GAME = '[Variant "three"] 1. b2 b3 2. a3 {a comment} a2 3. b1';

async function inEveryView(user, check) {
  await check("Explore");
  for (const name of ["Edit position", "Play", "Practise", "Review"]) {
    await (name === "Review" ? user.review(GAME) : user.press(name));
    await check(name);
  }
}

test("every view fits a phone, and takes taps", () =>
  session.visit(
    "#position=WW./B../.B./.....W/.../..B/..W_w_0_0",
    async (user, page) => {
      for (const point of ["g4", "g7", "b6"]) await page.touchscreen.tap(...(await user.centre(point)));
      await user.settled();
      assert.deepEqual(await user.played(), ["g4-g7xb6"]);
      await inEveryView(user, async (name) =>
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320, name),
      );
      await page.locator("#mistakes button").last().tap();
      await user.settled();
      const { y } = await page.locator("#board").boundingBox();
      assert(y >= 0 && y < 300, `the board is at ${y}`);
    },
    { ...PHONE, viewport: { width: 320, height: 640 } },
  ));

test("a message takes its own tap, controls are large, and a hint is in sight", () =>
  session.visit(
    "#rules=no-progress:100&moves=a1_d6_d1_f4",
    async (user, page) => {
      await user.press("Play from here");
      await page.touchscreen.tap(...(await user.centre("g1")));
      const under = async (id) => (await page.locator(id).boundingBox()).y;
      await page.evaluate((by) => scrollBy(0, by), (await under("#play-resign")) - (await under("#notice")));
      const { x, y } = await page.locator("#play-resign").boundingBox();
      await page.touchscreen.tap(x + 20, y + 15);
      assert.deepEqual([await page.isVisible("#notice"), await page.isVisible("#question")], [false, false]);
      const small = (all) => all.filter((one) => one.checkVisibility() && one.offsetHeight < 44).map((one) => one.id);
      assert.deepEqual(await page.$$eval("button, select", small), []);
      const hand = await page.locator("#hand-black").boundingBox();
      assert(hand.x + hand.width <= 365);
      await page.evaluate(() => scrollTo(0, 600));
      await page.locator("#play-hint").dispatchEvent("click");
      await user.settled();
      assert((await under("#board")) >= 0);
    },
    PHONE,
  ));

test("every slide's label takes a tap, and no two names touch", async () => {
  for (const variant of ["seven", "windmill", "twelve"]) {
    const { points } = await (await fetch(`${session.url}api/${variant}/board`)).json();
    const men = points.map((_, place) => "W.B.W..BW..B.W.B"[place] ?? ".").join("");
    const valued = async (route) => {
      const json = await (await route.fetch()).json();
      await route.fulfill({
        json: { ...json, value: "draw", moves: json.moves.map((move) => ({ ...move, value: "loss", plies: 12 })) },
      });
    };
    const prepare = (page) => page.route(/analysis.*values=true/, valued);
    await session.visit(
      `#variant=${variant}&position=${men}_w_0_0`,
      async (user, page) => {
        const boxes = await page.$$eval(".name", (names) => names.map((name) => name.getBoundingClientRect().toJSON()));
        const touch = (a, b) =>
          a.left < b.right + 2 && b.left < a.right + 2 && Math.abs(a.top - b.top) < 0.6 * a.height;
        assert(
          boxes.every((a, place) => !boxes.slice(0, place).some((b) => touch(a, b))),
          variant,
        );
        const slides = await page.$$eval("[data-from]", (all) => all.map(({ dataset }) => [dataset.from, dataset.to]));
        assert(slides.length > 5);
        for (const [from, to] of slides) {
          const { x, y, width, height } = await page.locator(`[data-from=${from}][data-to=${to}]`).boundingBox();
          await page.touchscreen.tap(x + width / 2, y + height / 2);
          await user.settled();
          assert((await user.men("white")).includes(to), `${variant}: ${from}-${to}`);
          await page.locator("[data-point]").first().press("Escape");
          await page.locator("#step-first").dispatchEvent("click");
          await user.settled();
        }
      },
      { ...PHONE, prepare },
    );
  }
});

test("a swipe that starts on the board scrolls, and plays nothing", () =>
  session.visit(
    "#variant=lasker&moves=d2_d6",
    async (user, page) => {
      const browser = await page.context().newCDPSession(page);
      for (const point of ["d2", "d1"]) {
        await page.evaluate(() => scrollTo(0, 0));
        const [x, y] = await user.centre(point);
        const touch = (type, ...touchPoints) => browser.send("Input.dispatchTouchEvent", { type, touchPoints });
        await touch("touchStart", { x, y });
        for (let step = 1; step <= 8; step++) await touch("touchMove", { x, y: y - 12 * step });
        await page.waitForFunction(() => scrollY > 20);
        await touch("touchEnd");
        await page.waitForTimeout(500);
      }
      assert.deepEqual(await user.played(), ["d2", "d6"]);
    },
    PHONE,
  ));

test("every board is legible on a phone, and fits when the phone is turned", () =>
  session.visit(
    "",
    async (user, page) => {
      for (const variant of await page.$$eval("#variant option", (options) => options.map(({ value }) => value))) {
        await page.selectOption("#variant", variant);
        await page.waitForURL(new RegExp(`variant=${variant}&`));
        for (const [width, height] of [
          [667, 375],
          [375, 667],
        ]) {
          await page.setViewportSize({ width, height });
          await page.waitForFunction(() => {
            const isLegible = (name) => parseFloat(getComputedStyle(name).fontSize) * name.getScreenCTM().a > 9.9;
            return [...document.querySelectorAll("#board .name")].every(isLegible);
          });
          const board = await page.locator("#board").boundingBox();
          assert(board.y >= 0 && board.y + board.height <= height && board.x + board.width <= width, variant);
        }
      }
    },
    PHONE,
  ));

test("the focus is never lost, and slides have names", () =>
  session.visit("#position=WW./B../.B./.....W/.../..B/..W_w_0_0", async (user, page) => {
    assert.match(await page.getAttribute("[data-point=g4]", "aria-label"), /to g7 win in 1/);
    await page.focus("#variant");
    let tabs = 0;
    for (; (await user.focused()) !== "save-game"; tabs++) await page.keyboard.press("Tab");
    assert(tabs < 20, `${tabs} tabs`);
    for (const name of [
      "Edit position",
      "Cancel",
      "Edit position",
      "Done",
      "Play from here",
      "Undo",
      "Resign",
      "Yes, resign",
      "Rematch",
    ]) {
      await page.getByRole("button", { name, exact: true }).focus();
      await page.keyboard.press("Enter");
      await user.settled();
      await page.evaluate(() => new Promise(requestAnimationFrame));
      assert.notEqual(await user.focused(), "BODY", name);
    }
  }));

for (const colorScheme of ["light", "dark"]) {
  test(`axe-core finds no serious fault in any view, in the ${colorScheme} scheme`, () =>
    session.visit(
      "#variant=three&moves=b2_a1",
      async (user, page) => {
        await page.evaluate(axe.source);
        await inEveryView(user, async (name) => {
          await page.$$eval("details", (boxes) => boxes.forEach((box) => (box.open = true)));
          await user.settled();
          const { violations } = await page.evaluate(() => globalThis.axe.run());
          const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
          assert.deepEqual(
            serious.map(({ id, nodes }) => `${name}: ${id} at ${nodes.map(({ target }) => target)}`),
            [],
          );
        });
      },
      { colorScheme },
    ));
}
