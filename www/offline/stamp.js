// Writes the service worker into a built site, with the list of the site's files and a hash of them.
// Usage: node stamp.js FOLDER

import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const WORKER = "service-worker.js";
const site = process.argv[2];
const files = readdirSync(site, { recursive: true, encoding: "utf8" })
  .filter((file) => file !== WORKER && statSync(join(site, file)).isFile())
  .map((file) => file.replaceAll("\\", "/"))
  .sort();

const hash = createHash("sha256");
for (const file of files) hash.update(file).update(readFileSync(join(site, file)));

// Once the whole engine is kept, its parts are not used.
const kept = files.filter((file) => !/^worker_(first|rest)\.wasm$/.test(file));
const addresses = kept.map((file) => (file === "index.html" ? "./" : file));
const heading = `const RELEASE = "${hash.digest("hex").slice(0, 16)}";\nconst FILES = ${JSON.stringify(addresses)};\n`;
writeFileSync(join(site, WORKER), heading + readFileSync(new URL(WORKER, import.meta.url), "utf8"));
