import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { startServer } from "./support/command.js";
import { explorerTests } from "./support/explorer.js";

const test = explorerTests();
const own = (name) => fileURLToPath(new URL(`../trace/${name}`, import.meta.url));
const startTrace = (t) =>
  startServer(t, "trace", { flags: ["--", "mlir-opt-22", own("choices.mlir"), "--cse", "--canonicalize"] });
const captionSays = (explorer, words) => explorer.page.locator(".caption", { hasText: words }).waitFor();

test("a trace steps rewrite by rewrite, and a link opens at one", async (explorer, visit) => {
  await explorer.open({ name: "choices.log", text: readFileSync(own("choices.log"), "utf8") });
  await explorer.press("Next rewrite", "Next rewrite");
  assert.match(await explorer.text(".caption"), /SimplifyTrivialLoops rewrote scf.for/);
  const erased = await explorer.lines("[data-change=erased]");
  assert.ok(erased.some((line) => line.includes("scf.for")));
  await explorer.share();
  const reader = await visit(explorer.page.url());
  assert.deepEqual(await reader.lines("[data-change=erased]"), erased);
});

test("a live tool traces a pass when it is stepped into, and runs what is typed", async (_, visit, t) => {
  const explorer = await visit((await startTrace(t)).address);
  assert.doesNotMatch(explorer.page.url(), /token/);
  await explorer.press("Next rewrite");
  await captionSays(explorer, "RemoveStaticCondition rewrote scf.if");
  await explorer.reload();
  await captionSays(explorer, "RemoveStaticCondition rewrote scf.if");
  await explorer.run("convert-scf-to-cf");
  await captionSays(explorer, "convert-scf-to-cf");
  await explorer.press("Next pass");
  assert.ok((await explorer.lines("[data-change=added]")).some((line) => line.includes("cf.cond_br")));
});

test("a page without the token never calls the tool, and the server refuses any other caller", async (_, visit, t) => {
  const address = new URL((await startTrace(t)).address);
  const explorer = await visit(`${address.origin}/`);
  await explorer.press("Next rewrite");
  assert.match(await explorer.text(".caption"), /not traced yet/);

  const trace = (await (await fetch(`${address.origin}/input`)).text()).match(/"trace":"(\w+)"/)[1];
  const post = async (path, headers, body = "") =>
    (await fetch(`${address.origin}/tool/${path}`, { method: "POST", headers, body })).status;
  const allowed = { origin: address.origin, "opscope-token": address.searchParams.get("token") };
  assert.equal(await post(`${trace}/2`, { ...allowed, "opscope-token": "0" }), 403);
  assert.equal(await post(`${trace}/2`, { ...allowed, origin: "http://example.org" }), 403);
  assert.equal(await post("unknown/2", allowed), 409);
  assert.equal(await post(trace, allowed, "--cse --version\nmodule {}"), 409);
  assert.equal(await post(`${trace}/2`, allowed), 200);
});
