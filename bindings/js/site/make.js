// Writes the web board, the WebAssembly core and a pack into a folder, for any static host.
//
//   node bindings/js/site/make.js FOLDER [--variant NAME|FILE.toml] [--rule KEY=VALUE]... [--tables DIR]
//
// The game must be built. MORRIS names the program, if it is not `morris`. A second run keeps the pack.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { basename, join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

/** Some hosts take no file of 100 MB. */
const MOST_BYTES = 95e6;
/** It marks a folder as one that this script may write into again. */
const CONTENTS = "site.json";
const here = (/** @type {string} */ path) => fileURLToPath(new URL(path, import.meta.url));

/**
 * Packs the tables, and lists the files with their sizes and checksums.
 * @param {string} folder
 * @param {string[]} options
 */
function pack(folder, options) {
  const words = ["tables", "pack", "--json", "--to", join(folder, "tables"), ...options];
  const output = execFileSync(process.env.MORRIS ?? "morris", words, { stdio: ["ignore", "pipe", "inherit"] });
  const packed = JSON.parse(String(output)).folder;
  const describe = (/** @type {string} */ name) => {
    const bytes = readFileSync(join(packed, name));
    if (bytes.length > MOST_BYTES)
      throw new Error(`${name} is larger than the ${MOST_BYTES / 1e6} MB that every host takes`);
    // docs/reference/format.md has the fields around a file's head. Version 1 has none of its own.
    const head = bytes.readUInt32LE(8) === 1 ? 0 : 24 + bytes.readUInt32LE(20) + 8;
    const hash = createHash("sha256").update(bytes).digest("hex");
    return [`${basename(packed)}/${name.replaceAll(sep, "/")}`, { bytes: bytes.length, head, hash }];
  };
  // The pack of a move limit lies in a folder of its own.
  const names = readdirSync(packed, { recursive: true, encoding: "utf8" });
  return Object.fromEntries(names.filter((name) => /\.(pack|index)$/.test(name)).map(describe));
}

/** The page's files, by name. Later ones replace earlier ones. */
function page() {
  const source = here("../../../web/page");
  const own = ["../index.js", "../files.js", "../morris.wasm"].map(here);
  const ofTheSite = ["backend.js", "download.js", "kept.js", "worker.js"].map((name) =>
    here(`../../../web/site/${name}`),
  );
  const paths = [...readdirSync(source).map((name) => join(source, name)), ...own, ...ofTheSite];
  return new Map(paths.map((path) => [basename(path), readFileSync(path)]));
}

function main() {
  const text = /** @type {const} */ ({ type: "string" });
  const options = { variant: text, tables: text, rule: { ...text, multiple: /** @type {true} */ (true) } };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const [folder] = positionals;
  if (!folder || positionals.length > 1) throw new Error("give one folder to write the site into");
  if (
    existsSync(folder) &&
    readdirSync(folder).some((name) => !name.startsWith(".")) &&
    !existsSync(join(folder, CONTENTS))
  ) {
    throw new Error(`${folder} holds other files; give an empty folder, or one with an earlier site`);
  }
  execFileSync(process.execPath, [here("../build.js")], { stdio: "inherit" });
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, CONTENTS), "", { flag: "a" });

  const { variant = "standard", rule = [] } = values;
  const isFile = variant.toLowerCase().endsWith(".toml");
  const contents = {
    variant: basename(variant),
    variantFile: isFile ? readFileSync(variant, "utf8") : undefined,
    rules: Object.fromEntries(rule.map((rule) => rule.split("="))),
    files: pack(
      folder,
      Object.entries(values).flatMap(([name, value]) => [value].flat().flatMap((each) => [`--${name}`, each])),
    ),
  };
  const files = page().set(CONTENTS, Buffer.from(JSON.stringify(contents)));
  const version = createHash("sha256")
    .update(Buffer.concat([...files.values()]))
    .digest("hex");
  const integrity = (/** @type {Buffer} */ bytes) => `sha256-${createHash("sha256").update(bytes).digest("base64")}`;
  // Some hosts add to a page, so that one has no checksum.
  const hashes = Object.fromEntries(
    [...files].map(([name, bytes]) => (name === "index.html" ? ["./", ""] : [name, integrity(bytes)])),
  );
  const offline = readFileSync(here("../../../web/site/offline.js"), "utf8").replace(
    '"FILES"',
    JSON.stringify(JSON.stringify({ version, hashes })),
  );
  for (const [name, bytes] of files.set("offline.js", Buffer.from(offline))) writeFileSync(join(folder, name), bytes);
  console.log(`The site is in ${folder}. Any static host can serve it.`);
}

try {
  main();
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
