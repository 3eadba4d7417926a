import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder, serveInput } from "./support/command.js";
import { explorerTests, fixture } from "./support/explorer.js";

const test = explorerTests();
const twice = (number) =>
  `%a = arith.constant ${number} : i32\n%b = arith.constant ${number} : i32\n"test.use"(%a, %b) : (i32, i32) -> ()\n`;

test("a served file reloads when it changes, keeping the pipeline and the step", async (_, visit, t) => {
  const file = join(scratchFolder(t), "<b>model.mlir");
  writeFileSync(file, twice(1));
  const explorer = await visit(await serveInput(t, file));
  assert.match(await explorer.text(".status-file"), /^<b>model.mlir/);
  await explorer.run("cse");
  await explorer.press("Next pass");
  for (const number of [22, 333]) {
    writeFileSync(file, twice(number));
    await explorer.ir.locator("[data-change=erased]", { hasText: `%b = arith.constant ${number}` }).waitFor();
  }
  assert.equal(await explorer.pipeline.inputValue(), "cse");
});

test("a change of the served file does not replace what was pasted", async (_, visit, t) => {
  const file = join(scratchFolder(t), "model.mlir");
  writeFileSync(file, twice(1));
  const explorer = await visit(await serveInput(t, file));
  await explorer.paste(twice(7));
  const fetched = explorer.page.waitForEvent("requestfinished", (request) => request.url().endsWith("/input"));
  writeFileSync(file, twice(22));
  await fetched;
  await explorer.run("cse");
  assert.match((await explorer.lines()).join(), /constant 7/);
});

test("a log on standard input is served", async (_, visit, t) => {
  const explorer = await visit(await serveInput(t, "-", readFileSync(fixture("area.log"))));
  await explorer.page.locator(".step-title", { hasText: "symbol-dce" }).waitFor();
  assert.match(await explorer.text(".status-file"), /^<stdin>/);
});

test("a served folder of dumps gains a step with each new dump", async (_, visit, t) => {
  const folder = scratchFolder(t);
  const dump = (name, pass, text) =>
    writeFileSync(join(folder, name), `// -----// IR Dump After ${pass} //----- //\nmodule {\n${text}}\n`);
  dump("0_sccp.mlir", "SCCP (sccp)", twice(1));
  dump("1_cse.mlir", "CSE (cse)", twice(2));
  const explorer = await visit(await serveInput(t, folder));
  dump("2_inline.mlir", "Inliner (inline)", twice(3));
  await explorer.page.locator(".step-title", { hasText: "inline" }).waitFor();
});
