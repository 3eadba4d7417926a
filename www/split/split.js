// Splits the engine of a built site in two: what the worked example runs, and the rest. The whole engine stays too.
// Usage: node split.js FOLDER

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { startEngine } from "./engine.js";
import { leaveExample, tourExample } from "./tour.js";

const [WHOLE, FIRST, REST] = ["worker_bg.wasm", "worker_first.wasm", "worker_rest.wasm"];
const FEATURES = "simd bulk-memory nontrapping-float-to-int sign-ext reference-types multivalue mutable-globals";
const PAGE_BYTES = 1 << 16;

const site = resolve(process.argv[2]);
const scratch = mkdtempSync(join(tmpdir(), "opscope-split-"));
const bindings = readFileSync(join(site, "worker.js"), "utf8");

/** @param {string[]} options */
function wasmSplit(...options) {
  const features = FEATURES.split(" ").map((feature) => `--enable-${feature}`);
  execFileSync("wasm-split", [join(site, WHOLE), ...features, ...options], { cwd: scratch });
}

/** @param {string} folder @param {string} file @param {string} [name] */
const startWhole = (folder, file, name) =>
  startEngine(site, folder, bindings, `wasm_bindgen({ module_or_path: "${file}" })`, name);

/**
 * The requests of each stretch of the tour. They depend on answers, which only a plain worker gives in a readable form.
 * @param {((ask: import("./tour.js").Ask) => Promise<void>)[]} stretches
 */
async function record(...stretches) {
  const { ask } = await startWhole(site, WHOLE, "plain");
  /** @type {Parameters<typeof ask>[][]} */
  const recorded = [];
  for (const stretch of stretches) {
    recorded.push([]);
    await stretch((...request) => {
      recorded.at(-1)?.push(request);
      return ask(...request);
    });
  }
  return recorded;
}

const [onExample, beyondExample] = await record(tourExample, leaveExample);

/** Which functions the tour calls, in wasm-split's format. */
async function profile() {
  wasmSplit("--instrument", "-o", "instrumented.wasm");
  const { ask, exports } = await startWhole(scratch, "instrumented.wasm");
  for (const request of onExample) await ask(...request);
  const pages = 16;
  const start = exports.memory.grow(pages) * PAGE_BYTES;
  return new Uint8Array(exports.memory.buffer, start, exports.__write_profile(start, pages * PAGE_BYTES));
}

/** Writes the two parts, and gives the worker.js that loads them. @param {Uint8Array} calls */
function split(calls) {
  writeFileSync(join(scratch, "profile"), calls);
  // Parts of different releases must fail to link, rather than run.
  const namespace = `parts_${createHash("sha256")
    .update(readFileSync(join(site, WHOLE)))
    .update(calls)
    .digest("hex")
    .slice(0, 8)}`;
  const names = ["--import-namespace", namespace, "--placeholder-namespace", namespace, "--export-prefix", "%"];
  wasmSplit("--profile", "profile", ...names, "-o1", FIRST, "-o2", REST);

  // wasm-split adds a table for the placeholders, after the module's own.
  const exports = WebAssembly.Module.exports(new WebAssembly.Module(readFileSync(join(scratch, FIRST))));
  const table = exports.findLast(({ kind }) => kind === "table")?.name;
  return [
    `const PARTS = ${JSON.stringify({ first: FIRST, rest: REST, namespace, table })};`,
    readFileSync(new URL("loader.js", import.meta.url), "utf8"),
    bindings.replaceAll("= __wbg_get_imports();", "= { ...__wbg_get_imports(), ...self.extraImports };"),
  ].join("\n");
}

/** The parts must answer as the whole does, and the example must need only the first. @param {string} script */
async function check(script) {
  const [whole, parts] = [await startWhole(site, WHOLE), await startEngine(site, scratch, script, "startInParts()")];
  /** @type {import("./tour.js").Ask} */
  const askBoth = async (request, text) => {
    const response = await parts.ask(request, text);
    assert.equal(Buffer.compare(response, await whole.ask(request, text)), 0, JSON.stringify(request));
  };
  for (const request of onExample) await askBoth(...request);
  assert.deepEqual(parts.loaded, [FIRST]);
  for (const request of beyondExample) await askBoth(...request);
  assert.deepEqual(parts.loaded, [FIRST, REST]);
}

// The site works without the parts, so a missing wasm-split need not stop an installation. Any other failure does.
if (spawnSync("wasm-split", ["--version"]).error) {
  console.warn("warning: wasm-split is missing, so the engine stays in one piece and a first visit is slower");
} else {
  const script = split(await profile());
  await check(script);
  for (const part of [FIRST, REST]) copyFileSync(join(scratch, part), join(site, part));
  writeFileSync(join(site, "worker.js"), script);
}
rmSync(scratch, { recursive: true });
