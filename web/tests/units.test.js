// The game tree, the storage and the answers, without a browser.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { beforeEach, test } from "node:test";
import { Doc } from "../page/doc.js";
import { Requests } from "../page/requests.js";
import * as store from "../page/store.js";
import { Node } from "../page/tree.js";

const GAME = { variant: "three", rules: { men: "3" } };
const fixture = (name) => readFileSync(new URL(`../../tests/fixtures/${name}`, import.meta.url), "utf8");
const moves = (list) => list.map(({ ply, move }) => `${ply}${move}`).join(" ");

let room;
let persistCalls = 0;
Object.defineProperty(globalThis, "navigator", { value: { storage: { persist: async () => persistCalls++ } } });
class Storage {
  getItem(key) {
    return this[key] ?? null;
  }
  setItem(key, text) {
    if (Object.values({ ...this, [key]: text }).join("").length > room) throw new Error("full");
    this[key] = text;
  }
  removeItem(key) {
    delete this[key];
  }
}
beforeEach(() => {
  room = Infinity;
  store.remove(store.all());
  Object.defineProperty(globalThis, "localStorage", { value: new Storage(), configurable: true });
});

function played(view, line, details) {
  const doc = new Doc(view, GAME, details);
  for (const move of line.split(" ")) doc.play(move);
  return doc;
}

test("a tree is written main line first, and merges back whole", () => {
  const root = new Node();
  root.grow(["a1", "b2", "c3"]).comment = "last";
  const side = root.grow(["a1", "a2", "a3"]);
  root.grow(["c1"]);
  assert.equal(moves(root.written()), "1a1 2b2 3c3 2a2 3a3 1c1");
  assert.deepEqual([side.branch.move, root.end.branch, side.step(-9)], ["a2", null, root]);
  const copy = new Node();
  copy.merge(root.written());
  copy.merge(root.written());
  assert.deepEqual(copy.written(), root.written());
  side.promote();
  assert.deepEqual(root.end.path, ["a1", "a2", "a3"]);
  assert.throws(() => copy.merge([{ ply: 3, move: "a1" }]), /damaged/);
});

test("a deleted line comes back, but in a game only until the next move", () => {
  for (const [view, kept] of [
    ["explore", 1],
    ["play", 0],
  ]) {
    const doc = played(view, "a1 b2 c3");
    doc.delete(doc.root.step(2));
    doc.restore();
    assert.deepEqual([doc.root.end.path, doc.here.move], [["a1", "b2", "c3"], "b2"]);
    doc.delete(doc.root.step(2));
    doc.play("a3");
    assert.equal(doc.deleted.length, kept);
  }
});

test("moves after the end of a reviewed game are a variation", () => {
  const doc = played("review", "a1 b2 c3 a3", { played: 2 });
  assert.equal(moves(doc.bareGame.moves), "1a1 2b2");
  assert.equal(moves(doc.record.moves), "1a1 2b2 2b2 3c3 4a3");
  assert.deepEqual([doc.isPlayed(doc.root.step(2)), doc.isPlayed(doc.here)], [true, false]);
  doc.here = doc.root;
  assert.equal(doc.step(Infinity).move, "b2");
});

test("a document that has no work is kept for its view, but not listed", () => {
  const blank = new Doc("play", { ...GAME, rules: { men: "4" } });
  assert.equal(store.save(blank), false);
  assert.deepEqual([store.all(), store.last("play", "three").rules], [[], { men: "4" }]);
  assert.equal(new Doc("practise", { ...GAME, position: "W.. w" }, { drill: { slips: 0 } }).hasWork, false);
  assert.equal(store.save(played("play", "a1")), true);
  assert.deepEqual(store.last("play", "three").root.end.path, ["a1"]);
  store.save(played("play", "b2"));
  assert.equal(persistCalls, 1);
});

test("what a full storage refuses lasts for now, and is stored once there is room", () => {
  const old = played("explore", "a1 b2 c3");
  store.save(old);
  room = Object.values(localStorage).join("").length + 20;
  const doc = played("explore", "b2");
  assert.deepEqual([store.save(doc), store.troubles().isFull, store.load(doc.id).id], [false, true, doc.id]);
  store.remove([old]);
  assert.deepEqual([store.troubles().isFull, localStorage[`morris:doc:${doc.id}`]], [false, String(doc)]);
});

test("a damaged or newer document is left as it is, and spares the others", () => {
  store.save(played("explore", "a1"));
  for (const [text, fault] of [
    ['{"version":1', "damaged"],
    ['{"version":3}', "newer"],
  ]) {
    localStorage.setItem("morris:doc:bad", text);
    assert.deepEqual([store.all().length, store.troubles().fault, localStorage["morris:doc:bad"]], [1, fault, text]);
  }
});

test("a file goes with the last of its games, and comes back with it", () => {
  const file = store.fileOf("a1 *\nb2 *", GAME);
  store.saveFile(file);
  assert.equal(store.fileOf(file.text, GAME).id, file.id);
  const docs = ["a1", "b2"].map((move) => played("review", move, { source: { file: file.id, games: [] } }));
  docs.forEach(store.save);
  store.remove([docs[0]]);
  assert.deepEqual(store.loadFile(file.id), file);
  const restore = store.remove([docs[1]]);
  assert.equal(store.loadFile(file.id), null);
  restore();
  assert.deepEqual([store.loadFile(file.id), store.all().length], [file, 1]);
});

test("documents of every version open whole", () => {
  for (const name of ["document-v1.json", "document-v2.json"]) {
    const { content, details, deleted, here } = JSON.parse(fixture(name));
    const doc = Doc.parse(String(Doc.parse(fixture(name))));
    assert.deepEqual([doc.content, doc.details, doc.deleted, doc.here.path], [content, details, deleted, here]);
  }
  const old = { ...JSON.parse(fixture("document-v1.json")), view: "review", details: {} };
  assert.equal(Doc.parse(JSON.stringify(old)).details.played, Doc.parse(JSON.stringify(old)).root.end.ply);
  localStorage.setItem("morris:file", JSON.stringify({ id: "only", text: "a1", variant: "morabaraba" }));
  assert.deepEqual(store.loadFile("only"), { id: "only", text: "a1", variant: "twelve", rules: {} });
});

test("an answer comes only under its own question, and a failure stays until it is retried", async () => {
  let arrive;
  const arrival = () => new Promise((resolve) => (arrive = resolve));
  const requests = new Requests(() => arrive());
  const signals = [];
  const draw = (question, work) => {
    requests.begin();
    const answer = requests.want([question], (signal) => (signals.push(signal), work()));
    requests.settle();
    return answer;
  };
  draw("slow", () => new Promise(() => {}));
  assert.deepEqual(
    draw("bad", () => Promise.reject(new Error("no"))),
    {},
  );
  await arrival();
  assert.deepEqual([signals[0].aborted, requests.failure.message, requests.isBusy], [true, "no", false]);
  assert.equal(draw("bad", async () => 1).error.message, "no");
  requests.retry();
  draw("bad", async () => 1);
  await arrival();
  requests.refresh();
  assert.equal(draw("bad", async () => 2).value, 1);
  await arrival();
  assert.deepEqual([requests.peek(["bad"]).value, requests.peek(["slow"])], [2, {}]);
});
