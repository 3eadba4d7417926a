// A link must replay alike everywhere, so the wasm and native engines must give the same answers to the same requests.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { explorerTests } from "./support/explorer.js";

const test = explorerTests();
const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const window = { start: 0, count: 500 };

function scriptFor(path) {
  const text = readFileSync(path, "utf8");
  const pipeline = text.match(/^\/\/ (?:pipeline|RUN): (.*)$/m)[1];
  const open = { link: null, files: [{ name: path }], against: [], pipeline, view: null, rows: 500 };
  const perPass = [{ Act: [{ Pass: "forward" }, window] }, { Events: window }, { Text: "Position" }];
  const perRewrite = { Act: [{ Rewrite: "back" }, window] };
  const passes = pipeline.split(",").flatMap(() => perPass);
  return [{ request: { Open: open }, text }, ...[...passes, perRewrite, perRewrite].map((request) => ({ request }))];
}

async function askWorker(script) {
  const worker = new Worker("worker-boot.js", { name: "plain" });
  const next = () =>
    new Promise((resolve) => {
      worker.onmessage = ({ data }) => data.Progress || resolve(data);
    });
  await next();
  const responses = [];
  for (const { request, text } of script) {
    worker.postMessage([request, new Blob([text ?? ""])]);
    const message = await next();
    responses.push(JSON.stringify(message.Response ?? message, (_, value) => value ?? null));
  }
  return responses;
}

test("wasm and native give the same steps, reasons and rows for every example and pass test", async (explorer) => {
  const paths = ["www/examples", "tests/passes"].flatMap((folder) =>
    readdirSync(inProject(folder), { recursive: true })
      .filter((name) => name.endsWith(".mlir"))
      .map((name) => inProject(`${folder}/${name}`)),
  );
  const script = paths.flatMap(scriptFor);
  const input = script.map(({ request }) => JSON.stringify(request)).join("\n");
  const output = execFileSync(inProject("target/debug/opscope"), ["internal-workspace"], { input, maxBuffer: 1 << 30 });
  const native = output.toString().trimEnd().split("\n");
  const wasm = await explorer.page.evaluate(askWorker, script);
  assert.ok(paths.length > 50);
  assert.equal(wasm.length, native.length);
  for (const [index, response] of native.entries()) assert.deepEqual(JSON.parse(wasm[index]), JSON.parse(response));
});
