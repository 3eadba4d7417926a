// Serves the built site on loopback, under a sub-path, as any static host would.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const DIST = process.env.OPSCOPE_DIST ?? fileURLToPath(new URL("../../../dist", import.meta.url));
const BASE = "/some/sub-path/";
/** @type {Record<string, string>} */
const TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** Serves a folder to pages of any origin. `requests` lists the method and path of each request. */
export async function serveSite(folder = DIST) {
  /** @type {string[]} */
  const requests = [];
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url ?? "", "http://localhost");
    const file = pathname.slice(BASE.length) || "index.html";
    requests.push(`${request.method} ${file}`);
    response.setHeader("access-control-allow-origin", "*");
    const body = pathname.startsWith(BASE) && (await readFile(join(folder, file)).catch(() => null));
    response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(file)] ?? "text/plain" });
    response.end(body || "");
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", () => listening(undefined)));
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${port}${BASE}`, requests, close: () => server.close().closeAllConnections() };
}
