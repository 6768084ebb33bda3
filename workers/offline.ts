// The service worker that keeps the built site for use offline. `scripts/offline-plugin.js` builds it.
/** Those of `files` that are in `onDemand` are kept from their first use, and the others from the first visit. */
declare const BUILD: { version: string; files: string[]; onDemand: string[] };

interface WorkerEvent {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

const worker = globalThis as unknown as {
  registration: { scope: string };
  clients: { claim(): Promise<void> };
  addEventListener(type: "install" | "activate" | "fetch", listener: (event: WorkerEvent) => void): void;
};

const { scope } = worker.registration;
/** Other sites may share this origin, and so its caches. */
const family = `benchwright ${scope} `;
const addresses = new Set(BUILD.files.map((file) => new URL(file, scope).href));

function openCache(): Promise<Cache> {
  return caches.open(family + BUILD.version);
}

async function kept(address: string): Promise<Response | undefined> {
  return (await openCache()).match(address, { ignoreVary: true });
}

async function keepAll(): Promise<void> {
  const files = BUILD.files.filter((file) => !BUILD.onDemand.includes(file));
  await (await openCache()).addAll([new Request(scope, { cache: "no-cache" }), ...files]);
}

async function fetchAndKeep(event: WorkerEvent, address: string): Promise<Response> {
  const response = await fetch(event.request);
  const copy = response.clone();
  if (response.ok) event.waitUntil(openCache().then((cache) => cache.put(address, copy)));
  return response;
}

/** Runs only once no page of an older build is open, so none loses a part that it has yet to load. */
async function dropOlderBuilds(): Promise<void> {
  for (const name of await caches.keys())
    if (name.startsWith(family) && name !== family + BUILD.version) await caches.delete(name);
  await worker.clients.claim();
}

worker.addEventListener("install", (event) => event.waitUntil(keepAll()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOlderBuilds()));
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const [address] = request.url.split(/[?#]/);
  // The page comes from the network where it can, so that a new build shows at once. Other names hold their content's hash.
  if (address === scope || address === `${scope}index.html`)
    event.respondWith(fetch(request).catch(async () => (await kept(scope)) ?? Response.error()));
  else if (addresses.has(address))
    event.respondWith(kept(address).then((response) => response ?? fetchAndKeep(event, address)));
});
