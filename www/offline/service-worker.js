// Keeps one whole release for when the network is away. The network comes first, so a new release shows at once.
// stamp.js puts RELEASE and FILES in front of this, so that browsers install it afresh with each release.

// Several copies of the site may share an origin.
const PREFIX = `opscope ${registration.scope} `;
const CACHE = PREFIX + RELEASE;
const KEPT = new Set(FILES.map((file) => new URL(file, registration.scope).href));

async function keepRelease() {
  const cache = await caches.open(CACHE);
  await cache.addAll([...KEPT].map((url) => new Request(url, { cache: "no-cache" })));
  await skipWaiting();
}

async function dropOtherReleases() {
  const others = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(others.map((name) => caches.delete(name)));
  await clients.claim();
}

/** @param {Request} request @param {string} file */
async function answer(request, file) {
  // File names stay the same from release to release, so the browser's own cache could mix two.
  const fresh = await fetch(request, { cache: "no-cache" }).catch(() => Response.error());
  if (fresh.type !== "error" && fresh.status < 500) return fresh;
  return (await caches.match(file, { cacheName: CACHE, ignoreVary: true })) ?? fresh;
}

addEventListener("install", (event) => event.waitUntil(keepRelease()));
addEventListener("activate", (event) => event.waitUntil(dropOtherReleases()));
addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const file = origin + pathname.replace(/\/index\.html$/, "/");
  if (event.request.method === "GET" && KEPT.has(file)) event.respondWith(answer(event.request, file));
});
