addEventListener("install", () => skipWaiting());
addEventListener("activate", (event) => event.waitUntil(clients.claim()));
addEventListener(
  "fetch",
  (event) => event.request.method === "POST" && event.respondWith(fetch(event.request)),
);
