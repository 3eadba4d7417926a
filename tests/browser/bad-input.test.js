import assert from "node:assert/strict";
import { explorerTests, fixture } from "./support/explorer.js";

const test = explorerTests();
const MISSPELT = "func.func @f(%a: i32) -> i32 {\n  %b = arith.addi %a, %typo : i32\n  return %b : i32\n}\n";
const MARKUP = "<img src=x onerror=alert(1)>";

test("an error names its place, and can be fixed in the editor", async (explorer) => {
  assert.equal(await explorer.paste(MISSPELT), "error");
  assert.match(await explorer.text(".problems"), /2:23.*%b = arith.addi %a, %typo/s);
  assert.equal(await explorer.page.locator(".cm-lintRange-error").textContent(), "%typo");

  await explorer.retype(MISSPELT.replace("%typo", "%a"));
  await explorer.value("%a").nth(2).waitFor();
  assert.equal(await explorer.settled(), "ready");
});

test("an unknown pass suggests the nearest, and stays in the box", async (explorer) => {
  assert.equal(await explorer.run("cse, canonicalise"), "error");
  assert.match(await explorer.text(".pipeline-error"), /canonicalize/);
  assert.equal(await explorer.pipeline.inputValue(), "cse, canonicalise");
  assert.equal(await explorer.run("cse"), "ready");
});

test("a damaged link says so, and the page still works", async (explorer, visit) => {
  const link = await explorer.share();
  const damaged = await visit(link.slice(0, -40));
  assert.equal(await damaged.settled(), "error");
  assert.match(await damaged.page.getByRole("alert").textContent(), /damaged|cut/);
  assert.equal(await damaged.open(fixture("loop.mlir")), "ready");
});

test("a portable artifact opens as StableHLO, and its link holds the text", async (explorer, visit) => {
  assert.equal(await explorer.open(fixture("../../bytecode/artifact.1.13.0.mlirbc")), "ready");
  const lines = await explorer.lines();
  assert.match(lines.join("\n"), /applies stablehlo\.add across dimensions = \[1\]/);
  assert.deepEqual(await (await visit(await explorer.share())).lines(), lines);
});

test("bytecode that is cut off is refused, and what was open stays", async (explorer) => {
  const before = await explorer.lines();
  assert.equal(await explorer.open({ name: "model.mlirbc", text: Buffer.from("4d4cef520d00", "hex") }), "error");
  assert.match(await explorer.page.getByRole("alert").textContent(), /bytecode is damaged or cut off at byte 6/);
  assert.deepEqual(await explorer.lines(), before);
});

test("markup in IR, file names and pipelines stays text, through a link too", async (explorer, visit) => {
  await explorer.open({ name: `${MARKUP}.mlir`, text: `"test.op"() {note = "${MARKUP}"} : () -> ()\n${MARKUP}\n` });
  await explorer.selectOp("test.op");
  await explorer.run(MARKUP);
  for (const shown of [explorer, await visit(await explorer.share())]) {
    for (const part of [".ir", ".problems", ".status-file"]) assert.ok((await shown.text(part)).includes(MARKUP), part);
    assert.equal(await shown.page.locator("img").count(), 0);
  }
});

const DEATHS = {
  throws: () => void setTimeout(() => reportError(new Error("a fault for the test"))),
  "ends silently": () => void setTimeout(close),
};

for (const [how, die] of Object.entries(DEATHS)) {
  test(
    `a worker that ${how} is replaced, and nothing is lost`,
    async (explorer) => {
      await explorer.open(fixture("loop.mlir"));
      await explorer.run("cse, loop-invariant-code-motion");
      await explorer.press("Next pass");
      await explorer.click(explorer.value("%x").first());
      const before = [await explorer.lines(), await explorer.marks("%x")];

      await explorer.page.workers()[0].evaluate(die);
      assert.match(await explorer.page.getByRole("alert").textContent(), /engine stopped/);
      assert.equal(await explorer.settled(), "ready");
      assert.deepEqual([await explorer.lines(), await explorer.marks("%x")], before);
      await explorer.press("Next pass");
      assert.notDeepEqual(await explorer.lines("[data-change=moved]"), []);
    },
    { expectedFault: /a fault for the test/ },
  );
}

test("long work can be cancelled", async (explorer) => {
  const before = await explorer.lines();
  // An engine that never answers stands for one that is at work.
  await explorer.page.workers()[0].evaluate(() => {
    self.onmessage = null;
  });
  await explorer.page.getByRole("button", { name: "Previous pass" }).click();
  await explorer.press("Cancel");
  assert.deepEqual(await explorer.lines(), before);
  await explorer.press("Previous pass");
  assert.notDeepEqual(await explorer.lines(), before);
});
