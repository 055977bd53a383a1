// The service worker of a static site. It keeps the page's own files; worker.js keeps the tables.

const scope = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
/** make.js fills these in. A new version makes browsers fetch all the files again. */
const { version, hashes } = /** @type {{version: string, hashes: Record<string, string>}} */ (JSON.parse("FILES"));
const PREFIX = `morris page ${scope.registration.scope} `;

async function install() {
  const cache = await caches.open(PREFIX + version);
  await cache.addAll(
    Object.entries(hashes).map(([name, integrity]) => new Request(name, { cache: "no-cache", integrity })),
  );
  await scope.skipWaiting();
}

async function activate() {
  const old = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== PREFIX + version);
  await Promise.all(old.map((name) => caches.delete(name)));
  await scope.clients.claim();
}

/** @param {Request} request */
async function serve(request) {
  const address = request.url.replace(/[?#].*/, "").replace(/\/index\.html$/, "/");
  return (await caches.match(address, { cacheName: PREFIX + version })) ?? fetch(request);
}

scope.addEventListener("install", (event) => event.waitUntil(install()));
scope.addEventListener("activate", (event) => event.waitUntil(activate()));
scope.addEventListener("fetch", (event) => {
  if (!event.request.url.startsWith(`${scope.registration.scope}tables/`)) event.respondWith(serve(event.request));
});
