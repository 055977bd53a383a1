// MORRIS names the program that builds the tables. MORRIS_PACKAGE may name an installed copy of index.js.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { serve } from "./server.js";

const { Morris, MorrisError, CorruptTableError } = await import(process.env.MORRIS_PACKAGE ?? "../index.js");
const folder = mkdtempSync(join(tmpdir(), "morris-js-"));
const morris = (words) =>
  String(execFileSync(process.env.MORRIS, [...words, "--variant", "five"], { cwd: folder, stdio: "pipe" }));
const OPENING = "a5 c5 e5 b4";

before(() => {
  morris(["build", "--tables", "full"]);
  morris(["tables", "pack", "--tables", "full", "--to", "pack"]);
});
after(() => rmSync(folder, { recursive: true }));

test("the rules, the engine and the embedded tables need no files", async () => {
  const game = await Morris.open({ rules: { "no-progress": 100 } });
  assert.deepEqual(await game.value("WW./.../.../B.B.B./.../.../..W w 0 0"), { value: "win", plies: 1 });
  const { value, moves, limit } = await game.probe("start", { moves: ["d6", "f4"] });
  assert.deepEqual([value, moves.length, limit], ["unknown", 22, 100]);
  assert.equal((await game.search("start", { depth: 3 })).depth, 3);
  assert.match(await game.svg(), /move limit of 100 plies/);
  await assert.rejects(
    game.probe("start", { moves: "d6 d6" }),
    (error) => error instanceof MorrisError && error.status === 400,
  );
  await assert.rejects(Morris.open({ variant: "chess" }), /chess/);
});

test("tables from a function or a server give the program's answers", async (t) => {
  const servers = [await serve(folder), await serve(folder, { ranges: false })];
  t.after(() => servers.forEach((server) => server.close()));
  for (const kind of ["full", "pack"]) {
    const wanted = JSON.parse(morris(["probe", "--json", "--tables", kind, "--moves", OPENING]));
    assert.notEqual(wanted.value, "unknown");
    const read = (name) => readFile(join(folder, kind, name)).catch(() => null);
    for (const tables of [read, ...servers.map(({ url }) => url + kind)]) {
      const game = await Morris.open({ variant: "five", tables });
      assert.deepEqual(await game.probe("start", { moves: OPENING }), wanted);
      const { move } = await game.search("start", { moves: OPENING, level: "perfect" });
      assert.equal(wanted.moves.find((each) => each.move === move).value, wanted.value);
    }
  }
});

test("a host may refuse a missing file, or give a page in its place", async (t) => {
  const server = await serve(folder);
  t.after(() => server.close());
  const page = "\n<!doctype html><title>Home</title>";
  const html = { "Content-Type": "text/html; charset=utf-8" };
  const answers = [
    (response) => response.writeHead(403).end("<Error>AccessDenied</Error>"),
    (response) => response.writeHead(200, html).end(page),
    (response) =>
      response.writeHead(206, { ...html, "Content-Range": `bytes 0-${page.length - 1}/${page.length}` }).end(page),
  ];
  for (const answer of answers) {
    server.take = (path, response) => !existsSync(join(folder, path)) && answer(response);
    const packed = await Morris.open({ variant: "five", tables: `${server.url}pack` });
    assert.equal((await packed.value()).value, "draw");
    const bare = await Morris.open({ tables: `${server.url}pack` });
    assert.deepEqual(await bare.value("WW./.../.../B.B.B./.../.../..W w 0 0"), { value: "win", plies: 1 });
    assert.equal((await bare.value()).value, "unknown");
  }
  server.take = (_, response) => response.writeHead(503, html).end(page);
  await assert.rejects((await Morris.open({ tables: server.url })).value(), /503/);
});

test("a host that gives ranges of a compressed file is asked for all of it", async (t) => {
  const server = await serve(folder, { gzip: true });
  t.after(() => server.close());
  for (const kind of ["full", "pack"]) {
    const wanted = JSON.parse(morris(["probe", "--json", "--tables", kind, "--moves", OPENING]));
    const game = await Morris.open({ variant: "five", tables: server.url + kind });
    assert.deepEqual(await game.probe("start", { moves: OPENING }), wanted);
  }
});

test("a damaged or cut file is an error, and is fetched again", async (t) => {
  const server = await serve(folder);
  t.after(() => server.close());
  for (const kind of ["full", "pack"]) {
    const game = await Morris.open({ variant: "five", tables: server.url + kind });
    server.spoil = (_, bytes) => bytes.map((byte, place) => byte ^ (place === 30));
    await assert.rejects(game.value(), CorruptTableError);
    server.spoil = (_, bytes) => bytes.subarray(0, 40);
    await assert.rejects(game.value(), /broke off|cut short/);
    server.spoil = (_, bytes) => bytes;
    const spy = t.mock.method(globalThis, "fetch");
    assert.equal((await game.value()).value, "draw");
    assert.notEqual(spy.mock.calls[0].arguments[1].cache, "default");
    spy.mock.restore();
  }
});

const { MORRIS_REFERENCE, MORRIS_TABLES } = process.env;
test("every value of Malom's", { skip: !(MORRIS_REFERENCE && MORRIS_TABLES) && "needs the whole game" }, async (t) => {
  const server = await serve(MORRIS_TABLES);
  t.after(() => server.close());
  const game = await Morris.open({ tables: server.url });
  for (const line of readFileSync(join(MORRIS_REFERENCE, "reference/malom-standard.txt"), "utf8").trim().split("\n")) {
    const position = line.split(" ").slice(0, 4).join(" ");
    const { value, plies } = await game.value(position);
    assert.equal(`${position} ${value} ${plies ?? "-"}`, line);
  }
});
