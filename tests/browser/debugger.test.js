import assert from "node:assert/strict";
import { explorerTests, fixture } from "./support/explorer.js";

const test = explorerTests();

async function runBothPasses(explorer) {
  await explorer.open(fixture("loop.mlir"));
  await explorer.run("cse, loop-invariant-code-motion");
}

test("rewrites step forwards and back, each with its reason", async (explorer, visit) => {
  await runBothPasses(explorer);
  const input = await explorer.lines();
  await explorer.press("Next rewrite");
  assert.match(await explorer.text(".caption"), /%y.*%x/);
  await explorer.press("Next rewrite");
  assert.match(await explorer.text(".position"), /loop-invariant-code-motion rewrite 1 of 2/);
  assert.deepEqual([...new Set(await explorer.lines("[data-change=moved]"))], ["%x = arith.muli %a, %b : i32"]);

  const reopened = await visit(await explorer.share());
  assert.equal(await reopened.text(".caption"), await explorer.text(".caption"));

  await explorer.press("Previous rewrite", "Previous rewrite");
  assert.deepEqual(await explorer.lines(), input);
});

test("the scrubber and play move through a pass", async (explorer) => {
  await runBothPasses(explorer);
  await explorer.press("Next pass", "Next pass");
  await explorer.page.getByRole("slider", { name: "Rewrite" }).fill("1");
  await explorer.settled();
  assert.match(await explorer.text(".position"), /rewrite 1 of 2/);
  await explorer.press("Play");
  await explorer.page.getByText("rewrite 2 of 2").first().waitFor();
  await explorer.page.getByRole("button", { name: "Play", exact: true }).waitFor();
});

test("why not leads from an op to the root cause", async (explorer) => {
  await runBothPasses(explorer);
  await explorer.press("Next pass", "Next pass");
  await explorer.selectOp("%mix =");
  const why = explorer.inspector.locator(".tone-refusal");
  assert.match(await why.first().textContent(), /%quot/);
  await explorer.selectOp("%quot =");
  assert.match(await why.first().textContent(), /zero|trap/);
});

test("run until stops where the selected op changes", async (explorer) => {
  await runBothPasses(explorer);
  await explorer.selectOp("%x =");
  await explorer.keys("r");
  await explorer.press("The selected op changes");
  assert.match(await explorer.text(".position"), /loop-invariant-code-motion rewrite 1 of 2/);
});

test("the picker tells which passes would change the IR, and adds one", async (explorer) => {
  await explorer.open(fixture("loop.mlir"));
  await explorer.press("Add a pass");
  const changing = explorer.page.locator("dialog h3:text('Would change') + div");
  const flags = await changing.locator(".pass-add code").allTextContents();
  assert.ok(flags.includes("cse") && !flags.includes("symbol-dce"), flags.join());
  await explorer.click(changing.getByText("cse", { exact: true }));
  assert.equal(await explorer.pipeline.inputValue(), "cse");
  assert.equal((await explorer.lines("[data-change=erased]")).length, 1);
});
