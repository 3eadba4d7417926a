import assert from "node:assert/strict";
import { explorerTests } from "./support/explorer.js";

const test = explorerTests();

const PRODUCT = "stablehlo.dot_general %x, %x, contracting_dims = [1] x [0] : (!matrix, !matrix) -> !matrix";
const TEXT = `!matrix = tensor<100x100xf32>
func.func @main(%x: !matrix) -> !matrix {
  %a = ${PRODUCT} loc("jit(f)/layer2/dot"("model.py":3:1))
  %b = ${PRODUCT} loc("jit(f)/layer2/dot"("model.py":4:1))
  %c = stablehlo.add %a, %b : !matrix loc("jit(f)/layer10/add"("model.py":5:1))
  return %c : !matrix
}`;

const totals = (explorer) => explorer.page.locator(".cost .totals dd").allTextContents();
const names = (explorer) => explorer.page.getByRole("table", { name: "Cost" }).locator("tbody th").allTextContents();
const choice = (explorer, group, name) =>
  explorer.page.getByRole("group", { name: group }).getByRole("button", { name, exact: true });

test("the cost table sums and sorts, tints text and graph, and survives a link and a reload", async (explorer) => {
  await explorer.open({ name: "model.mlir", text: TEXT });
  await explorer.press("Tools", "Cost");
  assert.deepEqual(await totals(explorer), ["4.01 M", "360 kB", "160 kB"]);
  assert.deepEqual(await names(explorer), ["stablehlo.dot_general", "stablehlo.add"]);

  await explorer.press("Scope", "Name");
  assert.deepEqual(await names(explorer), ["layer2", "layer10"]);
  await explorer.press("Name", "layer10");
  assert.deepEqual(await names(explorer), ["layer10", "layer2"]);
  assert.match(await explorer.inspector.textContent(), /FLOPs: 10.0 k, bytes: 120 kB.*stablehlo\.add/);

  await explorer.click(choice(explorer, "Tint by", "FLOPs"));
  assert.equal(await explorer.ir.locator(".tint-4").count(), 2);
  assert.match(await explorer.ir.locator(".tint-2").textContent(), /stablehlo\.add/);
  await explorer.press("Graph");
  await explorer.page.locator("[data-node].tint-4").first().waitFor();

  await explorer.reload();
  const linked = await explorer.newTab(await explorer.share());
  for (const tab of [explorer, linked]) {
    assert.deepEqual(await names(tab), ["layer10", "layer2"]);
    assert.equal(await choice(tab, "Tint by", "FLOPs").getAttribute("aria-pressed"), "true");
  }
});

test("the cost follows the steps, and is charted over them", async (explorer) => {
  await explorer.open({ name: "model.mlir", text: TEXT });
  await explorer.run("cse");
  await explorer.press("Tools", "Cost", "Chart over the steps");
  assert.match(await explorer.page.locator(".cost").textContent(), /FLOPs 4\.01 M → 2\.01 M/);
  await explorer.click(explorer.page.locator(".cost .bar").nth(1));
  assert.deepEqual(await totals(explorer), ["2.01 M", "240 kB", "120 kB"]);
});

test("an unknown shape is said to be unknown", async (explorer) => {
  await explorer.open({ name: "model.mlir", text: TEXT.replace("100x100", "?x?") });
  await explorer.press("Tools", "Cost");
  assert.deepEqual(await totals(explorer), ["unknown", "unknown", "unknown"]);
  assert.match(await explorer.page.locator(".cost .caveat").textContent(), /3 ops with an unknown shape/);
});
