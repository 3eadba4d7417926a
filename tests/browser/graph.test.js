import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { explorerTests } from "./support/explorer.js";

const test = explorerTests();

const node = (explorer, selector) => explorer.page.locator(`.graph .node${selector}`);
const sight = (explorer) => explorer.page.locator(".graph").getAttribute("viewBox");

async function download(explorer, ...buttons) {
  const [saved] = await Promise.all([explorer.page.waitForEvent("download"), explorer.press(...buttons)]);
  return readFile(await saved.path(), "utf8");
}

test("the graph shares selection and diff with the text, and survives a link", async (explorer, visit) => {
  await explorer.press("Graph");
  await explorer.click(node(explorer, '[data-node="arith.divsi"]').locator("rect"));
  assert.match(await explorer.section("Op").first().textContent(), /arith\.divsi/);
  await node(explorer, '[data-node="arith.subi"][data-relation="user"]').waitFor();

  await explorer.press("Previous pass");
  await node(explorer, '[data-node="arith.muli"][data-node-change="erased"]').waitFor();
  const reopened = await visit(await explorer.share());
  await node(reopened, '[data-node="arith.divsi"][data-relation="selected"]').waitFor();

  await explorer.click(node(explorer, '[data-node="scf.for"]').locator(".toggle"));
  await node(explorer, '[data-node="arith.divsi"]').waitFor({ state: "detached" });
  assert.ok(!(await explorer.lines()).some((line) => line.includes("arith.divsi")));
});

test("the graph pans, zooms, fits and saves as SVG", async (explorer) => {
  await explorer.press("Graph");
  await node(explorer, "").first().waitFor();
  await explorer.press("Fit the graph");
  const fitted = await sight(explorer);
  await explorer.press("Zoom in", "Zoom in");
  const zoomed = await sight(explorer);
  await explorer.page.locator(".minimap").click({ position: { x: 10, y: 10 } });
  const jumped = await sight(explorer);
  await explorer.page.locator(".graph-frame").press("ArrowDown");
  assert.equal(new Set([fitted, zoomed, jumped, await sight(explorer)]).size, 4);
  await explorer.page.locator(".graph-frame").press("0");
  assert.equal(await sight(explorer), fitted);
  assert.match(await download(explorer, "Options", "Save as SVG"), /^<svg[\s\S]*arith\.divsi/);
});

test("the control-flow graph shows blocks and their dominators", async (explorer) => {
  await explorer.run("convert-scf-to-cf");
  await explorer.press("Next pass", "Graph", "Control flow");
  await explorer.page.locator(".graph .node", { hasText: "idom" }).first().waitFor();
  assert.equal(await node(explorer, "").count(), 4);
});

test("a slice hides the rest, and saves as a reproducer", async (explorer) => {
  await explorer.run("cse");
  await explorer.click(explorer.value("%bias").first());
  await explorer.press("Backward slice");
  const shown = (await explorer.lines()).join("\n");
  assert.ok(shown.includes("%again") && !shown.includes("%share"));
  const reproducer = await download(explorer, "Save a reproducer");
  assert.match(reproducer, /^\/\/ RUN: opscope opt %s --pass-pipeline='builtin.module\(cse\)' \| FileCheck %s/);
  assert.match(reproducer, /CHECK-LABEL: func.func @slice/);
  await explorer.press("Show everything again");
  assert.ok((await explorer.lines()).join("\n").includes("%share"));
});

test("the query box completes, answers and names errors", async (explorer) => {
  await explorer.press("Query");
  const box = explorer.page.getByRole("combobox", { name: "Query" });
  await box.fill('op("arith.div');
  await explorer.page.locator(`#query-offers option[value='op("arith.divsi")']`).waitFor({ state: "attached" });
  await box.fill('op("arith.divsi").getUsers()');
  await explorer.keys("Enter");
  assert.match(await explorer.section("Query").textContent(), /1 op.*%floor = arith\.subi/);
  await box.fill("op().getUser()");
  await explorer.keys("Enter");
  assert.match(await explorer.text(".question-error"), /Column 6.*did you mean 'getUsers'/);
});
