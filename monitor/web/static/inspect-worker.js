// Lets an inspection form that has been opened once be reloaded with no signal. The form puts itself in the cache.
const PATIENCE = 4000;

self.addEventListener("install", () => self.skipWaiting());
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));
self.addEventListener("fetch", (event) => {
  const path = new URL(event.request.url).pathname;
  if (event.request.method === "GET" && (path === "/inspect" || path.startsWith("/static/"))) {
    event.respondWith(answer(event.request, path === "/inspect"));
  }
});

async function answer(request, isForm) {
  const kept = await caches.match(request.url);
  if (!kept) return fetch(request);
  if (!isForm) return kept;
  // One bar of signal hangs rather than fails, and a proxy answers for a server that is down.
  const fresh = fetch(request).then((response) => (response.status >= 500 ? kept : response), () => kept);
  return Promise.race([fresh, new Promise((resolve) => setTimeout(resolve, PATIENCE, kept))]);
}
