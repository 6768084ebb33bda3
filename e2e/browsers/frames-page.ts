// Draws the test's frames in a worker, and posts their digests.
const worker = new Worker(new URL("./frames-worker.ts", import.meta.url), { type: "module" });
const report = (digests: unknown) =>
  fetch("/report", { method: "POST", body: JSON.stringify({ agent: navigator.userAgent, digests }) });
worker.onmessage = ({ data }) => report(data);
worker.onerror = ({ message }) => report(`The worker failed: ${message}`);
