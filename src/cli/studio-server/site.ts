import { existsSync } from "node:fs";
import type { RequestListener } from "node:http";
import { fileURLToPath } from "node:url";
import sirv from "sirv";
import { BenchwrightError } from "../../core/error.ts";

/** A script's own policy binds it only where it runs as a worker. The engine's glue code needs `eval`. */
const WORKER_POLICY = "default-src 'none'; script-src 'self' 'unsafe-eval'; connect-src 'self' data: ws: wss:";
/** The rest of the page's policy is in index.html, so that it holds on any static host. */
const PAGE_POLICY = "frame-ancestors 'none'";

/** Serves the built studio. */
export function siteHandler(): RequestListener {
  const folder = fileURLToPath(new URL(/* @vite-ignore */ "../studio", import.meta.url));
  if (!existsSync(folder))
    throw new BenchwrightError("studio-not-built", `The studio is missing from ${folder}. Run "npm run build".`);
  return sirv(folder, {
    // Looks files up on each request, so that a new build needs no restart.
    dev: true,
    etag: true,
    setHeaders(response, path) {
      response.setHeader("content-security-policy", path.endsWith(".js") ? WORKER_POLICY : PAGE_POLICY);
      response.setHeader("x-content-type-options", "nosniff");
    },
  });
}
