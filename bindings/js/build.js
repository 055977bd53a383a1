// Compiles morris.wasm, beside this file. It needs Rust's target wasm32-unknown-unknown.

import { execFileSync } from "node:child_process";
import { copyFileSync } from "node:fs";

const options = "build --locked --package morris-tb-js --profile wasm --target wasm32-unknown-unknown";
const messages = execFileSync("cargo", [...options.split(" "), "--message-format=json-render-diagnostics"], {
  cwd: new URL(".", import.meta.url),
  env: { ...process.env, RUSTFLAGS: `${process.env.RUSTFLAGS ?? ""} -C target-feature=+simd128` },
  stdio: ["ignore", "pipe", "inherit"],
  encoding: "utf8",
  maxBuffer: Infinity,
});
/** @type {string[]} */
const built = messages
  .trim()
  .split("\n")
  .flatMap((line) => JSON.parse(line).filenames ?? []);
copyFileSync(built.find((name) => name.endsWith(".wasm")) ?? "", new URL("morris.wasm", import.meta.url));
