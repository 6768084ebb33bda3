import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import { BenchwrightError, toErrorReport } from "../../core/error.ts";

const STATUSES: Record<string, number> = {
  "bad-path": 400,
  "bad-pack": 400,
  "bad-zip": 400,
  "refused-token": 401,
  "missing-file": 404,
  "unknown-pack": 404,
  "bad-method": 405,
  "file-exists": 409,
  "changed-outside": 412,
  "too-large": 413,
};

function isSameSecret(a: string, b: string): boolean {
  return timingSafeEqual(createHash("sha256").update(a).digest(), createHash("sha256").update(b).digest());
}

export function sendJson(response: ServerResponse, status: number, value: unknown): void {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(value));
}

/** Answers the one caller who holds `token`. A failure becomes its report. */
export function tokenHandler(
  token: string,
  answer: (request: IncomingMessage, response: ServerResponse) => Promise<void>,
): RequestListener {
  return async (request, response) => {
    response.setHeader("cache-control", "no-store");
    try {
      if (!isSameSecret(request.headers.authorization ?? "", `Bearer ${token}`))
        throw new BenchwrightError(
          "refused-token",
          'The studio refused this page\'s token. Open the address that "benchwright studio" printed.',
        );
      await answer(request, response);
    } catch (error) {
      const report = toErrorReport(error);
      sendJson(response, STATUSES[report.code] ?? 500, report);
    }
  };
}
