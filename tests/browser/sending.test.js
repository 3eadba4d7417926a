import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { opscope, scratchFolder } from "./support/command.js";
import { explorerTests, fixture } from "./support/explorer.js";

const test = explorerTests();

/** Comment lines that no compression shortens to under 32 bytes each. */
const noise = (lines) =>
  Array.from({ length: lines }, (_, line) => `// ${createHash("sha256").update(`${line}`).digest("hex")}\n`).join("");

/** Opens a log whose first dump is padded, then steps, pins a value and shows the graph. */
async function studyLog(explorer, padding) {
  const text = readFileSync(fixture("area.log"), "utf8").replace("\n", `\n${padding}`);
  await explorer.open({ name: "area.log", text });
  await explorer.press("Next pass", "Next pass");
  await explorer.click(explorer.value("%arg1").first());
  await explorer.press("Pin", "Graph");
}

async function sight(explorer) {
  await explorer.page.locator(".graph .node").first().waitFor();
  const pins = await explorer.ir.locator("[data-pin]").allTextContents();
  assert.ok(pins.includes("%arg1"));
  return { pins, changes: await explorer.lines("[data-change]"), marks: await explorer.marks("%arg1") };
}

test("a long link offers the step alone, a snapshot and an HTML file, which all show the same", async (explorer, visit, t) => {
  const folder = scratchFolder(t);
  await studyLog(explorer, noise(400));
  const seen = await sight(explorer);

  const whole = await explorer.share();
  assert.match(await explorer.page.getByRole("alert").textContent(), /too long to paste/);
  assert.deepEqual(await sight(await visit(whole)), seen);

  await explorer.press("Link to this step alone");
  assert.ok(explorer.page.url().length < 2000);
  assert.deepEqual(await sight(await visit(explorer.page.url())), seen);

  const reader = await visit();
  await reader.open(await explorer.save(folder, "Share", "Snapshot file"));
  assert.deepEqual(await sight(reader), seen);

  const fromDisk = await visit(pathToFileURL(await explorer.save(folder, "Share", "HTML file")));
  assert.deepEqual(await sight(fromDisk), seen);
  assert.equal(await fromDisk.page.locator(".step-title").count(), 4);
});

test("what no link can hold is offered as files", async (explorer) => {
  await explorer.open({ name: "large.mlir", text: `${noise(50_000)}module {}\n` });
  assert.doesNotMatch(await explorer.share(), /#/);
  assert.match(await explorer.page.getByRole("alert").textContent(), /too large for a link.*Snapshot file.*HTML file/);
  assert.equal(await explorer.settled(), "ready");
});

test("opscope html writes a whole explorer, in which markup stays text", async (_, visit, t) => {
  const folder = scratchFolder(t);
  const [input, output] = [join(folder, '"><img src=x>.mlir'), join(folder, "report.html")];
  const markup = "</script><img src=x><!--";
  writeFileSync(input, `%a = arith.constant 1 : i32\n"test.note"() {text = "${markup}"} : () -> ()\n`);
  opscope("html", input, "--pass-pipeline=cse", "-o", output);

  const explorer = await visit(pathToFileURL(output));
  const policy = await explorer.page.locator("meta[http-equiv]").first().getAttribute("content");
  assert.doesNotMatch(policy, /unsafe-inline|'unsafe-eval|http|\*/);
  assert.ok((await explorer.lines()).join().includes(markup));
  assert.equal(await explorer.page.locator("img").count(), 0);
  assert.equal(await explorer.page.title(), '"><img src=x>.mlir · opscope');
  await explorer.press("Next pass", "Edit");
  assert.deepEqual(await explorer.lines("[data-change=erased]"), ["%a = arith.constant 1 : i32"]);
  assert.match(await explorer.editor.textContent(), /test.note/);

  const again = await visit(pathToFileURL(await explorer.save(folder, "More", "Save as one HTML file")));
  assert.deepEqual(await again.lines("[data-change=erased]"), ["%a = arith.constant 1 : i32"]);
});
