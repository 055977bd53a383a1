import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { gzipSync } from "node:zlib";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

/** A static server for a folder. Its `spoil` may change what is sent, `take` may answer in its place,
 * `sent` counts the bytes, and `ranges` the ranges. With `gzip`, its ranges are of the compressed files. */
export async function serve(folder, { ranges = true, gzip = false } = {}) {
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://localhost").pathname.replace(/\/$/, "/index.html");
    if (handle.take(path, response)) return;
    const whole = await (read[path] ??= readFile(join(folder, path)).then(encode, () => null));
    if (!whole) return response.writeHead(404).end();
    const [, start, last] = (ranges && request.headers.range?.match(/(\d+)-(\d+)/)) || [];
    const bytes = handle.spoil(path, start ? whole.subarray(Number(start), Number(last) + 1) : whole);
    const range = start && { "Content-Range": `bytes ${start}-${Math.min(last, whole.length - 1)}/${whole.length}` };
    handle.sent += bytes.length;
    if (start) handle.ranges += 1;
    response.writeHead(start ? 206 : 200, {
      "Content-Type": TYPES[extname(path)] ?? "application/octet-stream",
      ...range,
      ...(gzip && { "Content-Encoding": "gzip" }),
    });
    response.end(bytes);
  });
  const read = {};
  const encode = (bytes) => (gzip ? gzipSync(bytes) : bytes);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const handle = {
    url: `http://127.0.0.1:${server.address().port}/`,
    sent: 0,
    ranges: 0,
    spoil: (_, bytes) => bytes,
    take: () => false,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
  return handle;
}
