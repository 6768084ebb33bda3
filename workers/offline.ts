// The service worker that keeps the built site for use offline. `scripts/offline-plugin.js` builds it.
declare const BUILD: { version: string; files: string[] };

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

async function kept(address: string): Promise<Response | undefined> {
  return (await caches.open(family + BUILD.version)).match(address, { ignoreVary: true });
}

async function keepAll(): Promise<void> {
  const requests = [scope, ...addresses].map((address) => new Request(address, { cache: "no-cache" }));
  await (await caches.open(family + BUILD.version)).addAll(requests);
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
  else if (addresses.has(address)) event.respondWith(kept(address).then((response) => response ?? fetch(request)));
});
