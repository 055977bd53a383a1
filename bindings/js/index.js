// The core of morris-tb for Node and browsers. index.d.ts documents it.

/** @import * as api from "./index.js" */
import { Files } from "./files.js";

export class MorrisError extends Error {
  /**
   * @param {string} message
   * @param {number} status
   */
  constructor(message, status) {
    super(message);
    this.name = new.target.name;
    this.status = status;
  }
}

export class CorruptTableError extends MorrisError {
  /**
   * @param {string} message
   * @param {string} file
   */
  constructor(message, file) {
    super(message, 500);
    this.file = file;
  }
}

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

async function compile() {
  const url = new URL("./morris.wasm", import.meta.url);
  if (url.protocol === "file:") {
    // Bundlers for browsers must not look for this module.
    const files = "node:fs/promises";
    const { readFile } = await import(/* webpackIgnore: true */ /* @vite-ignore */ files);
    return WebAssembly.compile(await readFile(url));
  }
  const bytes = await (await fetch(url)).arrayBuffer();
  return WebAssembly.compile(bytes).catch((cause) => {
    const advice = `With Vite, set optimizeDeps: { exclude: ["morris-tb"] }. Or give Morris.open the option wasm`;
    throw new Error(`${url} is not the package's morris.wasm. ${advice}.`, { cause });
  });
}

/**
 * @param {api.Parameters} parameters
 * @returns {string[][]}
 */
function pairs({ rules = {}, ...rest }) {
  const given = Object.entries(rest).filter(([, value]) => value !== undefined);
  const changed = Object.entries(rules).map(([key, value]) => ["rule", `${key}=${value}`]);
  return [...given.map(([name, value]) => [name, String(value)]), ...changed];
}

export class Morris {
  #files;
  /** @type {(call: object) => {status: number, text: string, file?: string}} */
  #call = () => ({ status: 400, text: "use Morris.open" });
  #running = 0;

  /** @param {api.TableSource} [tables] */
  constructor(tables) {
    this.#files = new Files(tables);
  }

  /** @param {api.Options} options */
  static async open({ variant, variantFile, rules, tables, wasm } = {}) {
    const morris = new Morris(tables);
    const forgetting = (/** @type {unknown} */ error) => {
      compiled = undefined;
      throw error;
    };
    await morris.#start(await (wasm ? WebAssembly.compile(wasm) : (compiled ??= compile().catch(forgetting))));
    await morris.send({ topic: "open", variant, query: pairs({ rules }), body: variantFile });
    return morris;
  }

  /** @param {WebAssembly.Module} module */
  async #start(module) {
    let request = new Uint8Array();
    let reply = "";
    const bytes = (/** @type {number} */ start, /** @type {number} */ length) =>
      new Uint8Array(memory.buffer, start >>> 0, length);
    const text = (/** @type {number} */ start, /** @type {number} */ length) => decoder.decode(bytes(start, length));
    const decoder = new TextDecoder();
    /** @type {Record<string, (...numbers: [number, number, number, number, number]) => unknown>} */
    const host = {
      milliseconds: () => performance.now(),
      take_call: (buffer) => bytes(buffer, request.length).set(request),
      give_reply: (start, length) => (reply = text(start, length)),
      file_size: (name, length) => this.#files.size(text(name, length)),
      read_file: (name, length, offset, buffer, count) =>
        this.#files.read(text(name, length), offset, bytes(buffer, count)),
    };
    const { exports } = await WebAssembly.instantiate(module, { host });
    const { memory, call } = /** @type {{memory: WebAssembly.Memory, call: (length: number) => void}} */ (exports);
    this.#call = (message) => {
      request = new TextEncoder().encode(JSON.stringify(message));
      call(request.length);
      return JSON.parse(reply);
    };
  }

  /**
   * @param {api.Call} call
   * @param {AbortSignal} [signal]
   */
  async send(call, signal) {
    const files = this.#files;
    this.#running += 1;
    try {
      for (;;) {
        signal?.throwIfAborted();
        const { status, text, file } = this.#call(call);
        if (files.isWanting) await files.fetch();
        else if (status === 200) return text;
        else if (!file) throw new MorrisError(text, status);
        else {
          files.forget(file);
          throw new CorruptTableError(text, file);
        }
      }
    } finally {
      if (--this.#running === 0) files.trim();
    }
  }

  /**
   * @param {string} topic
   * @param {api.Parameters} parameters
   * @param {string} [body]
   */
  async ask(topic, { variant, ...parameters } = {}, body) {
    const text = await this.send({ topic, variant, query: pairs(parameters), body });
    return ["svg", "record", "annotate"].includes(topic) ? text : JSON.parse(text);
  }

  /** @type {api.Morris["value"]} */
  value(position = "start", line = {}) {
    return this.ask("value", { position, ...line });
  }

  /** @type {api.Morris["probe"]} */
  probe(position = "start", line = {}) {
    return this.ask("probe", { position, ...line });
  }

  /** @type {api.Morris["analyse"]} */
  analyse(position = "start", line = {}) {
    return this.ask("analysis", { position, ...line });
  }

  /** @type {api.Morris["search"]} */
  search(position = "start", options = {}) {
    return this.ask("search", { position, ...options });
  }

  /** @type {api.Morris["svg"]} */
  svg(position = "start", line = {}) {
    return this.ask("svg", { position, ...line });
  }

  /** @type {api.Morris["review"]} */
  review(records, game = 1) {
    return this.ask("review", { game }, records);
  }

  refresh() {
    this.#files.forget();
  }
}
