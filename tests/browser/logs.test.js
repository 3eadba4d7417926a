import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "./support/command.js";
import { explorerTests, fixture } from "./support/explorer.js";

const test = explorerTests();
const titles = (explorer) => explorer.page.locator(".step-title").allTextContents();

async function compareWith(explorer, file) {
  const chooser = explorer.page.waitForEvent("filechooser");
  await explorer.press("More", "Compare with a file or log…");
  await (await chooser).setFiles(file);
  await explorer.settled();
}

test("a log fills the timeline, and renumbering is no change", async (explorer) => {
  assert.equal(await explorer.open(fixture("area.log")), "ready");
  assert.deepEqual(await titles(explorer), ["sccp", "canonicalize", "cse", "symbol-dce"]);
  await explorer.press("Next pass", "Next pass");
  assert.equal((await explorer.lines("[data-change=erased]")).length, 1);
  assert.doesNotMatch((await explorer.lines("[data-change]")).join("\n"), /return/);

  await explorer.page.getByLabel("Filter steps").fill("canon");
  await explorer.settled();
  assert.deepEqual(await titles(explorer), ["canonicalize"]);
});

test("a step of a log can be forked, and run through more passes", async (explorer) => {
  await explorer.open(fixture("area.log"));
  await explorer.press("Next pass", "More", "Fork from this step");
  assert.match(await explorer.editor.textContent(), /func.func @area/);
  await explorer.run("cse");
  await explorer.press("Next pass");
  assert.match((await explorer.lines("[data-change=erased]")).join(), /arith.muli/);
});

test("two logs lead to their first difference", async (explorer) => {
  await explorer.open(fixture("area.log"));
  await compareWith(explorer, fixture("area-without-cse.log"));
  await explorer.press("Go to the first difference");
  assert.match(await explorer.text(".position"), /step 2 of 3/);
  assert.match((await explorer.lines("[data-change]")).join(), /arith.muli/);
});

test("a long timeline is folded, with nested pipelines under their pass", async (explorer) => {
  const dump = (flag, ir) => `// -----// IR Dump After P (${flag}) //----- //\n${ir}\n\n`;
  const body = (op) => `func.func @f() {\n  ${op}\n  return\n}`;
  const module = (op) => `module {\n${body(op).replace(/^/gm, "  ")}\n}\n`;
  const idle = Array.from({ length: 45 }, (_, index) => dump(`idle${index}`, module("x.call @g")));
  const inlining = [dump("canonicalize", body("x.work")), dump("inline", module("x.work"))];
  await explorer.open({ name: "long.log", text: [...idle, ...inlining].join("") });
  assert.deepEqual(await titles(explorer), ["idle0", "No change", "inline"]);

  const group = explorer.page.locator(".step-group", { hasText: "inline" });
  await explorer.click(group);
  const nested = explorer.page.locator('.step[data-depth="1"]', { hasText: "inline › canonicalize" });
  await explorer.click(nested);
  assert.equal(await group.getAttribute("aria-expanded"), "true");
  assert.deepEqual(await explorer.lines("[data-change=added]"), ["x.work"]);
});

test("two files show as a diff", async (explorer) => {
  const program = (name, value) => `%${name} = arith.constant ${value} : i32\n"test.use"(%${name}) : (i32) -> ()\n`;
  await explorer.open({ name: "a.mlir", text: program("a", 1) });
  await compareWith(explorer, { name: "b.mlir", mimeType: "text/plain", buffer: Buffer.from(program("b", 2)) });
  await explorer.keys("]");
  const changed = (await explorer.lines("[data-change]")).join("\n");
  assert.match(changed, /arith.constant 2/);
  assert.doesNotMatch(changed, /test.use/);
});

test("an op's life shows on the timeline, marked as inferred", async (explorer) => {
  await explorer.open(fixture("area.log"));
  await explorer.selectOp("%2 = arith.muli");
  assert.match(await explorer.section("History").textContent(), /Inferred.*erased by cse/);
  await explorer.page.locator(".step", { hasText: "cse" }).getByText("erased").waitFor();
  await explorer.click(explorer.section("History").getByText("cse", { exact: true }));
  assert.deepEqual(await explorer.lines("[data-change=erased]"), ["%1 = arith.muli %arg0, %arg1 : i32"]);
});

test("an op is followed through its lowering, and a chart leads to where one first appears", async (explorer) => {
  await explorer.open(fixture("lowering.log"));
  await explorer.selectOp("linalg.fill");
  const history = explorer.section("History");
  assert.match(await history.textContent(), /erased by.*became.*scf.for.*by structure.*llvm/);
  await explorer.click(history.getByText("memref.store", { exact: true }));
  assert.match(await history.textContent(), /came from linalg.fill/);
  await explorer.click(history.getByText("Where does this op first appear?"));
  const chart = explorer.section("Over the steps");
  assert.match(await chart.textContent(), /First at convert-linalg-to-loops/);
  await explorer.click(chart.locator(".bar").nth(2));
  assert.match(await chart.locator(".current").textContent(), /Step 2, convert-scf-to-cf: 1 op/);
  assert.match((await explorer.lines("[data-change=added]")).join(), /cf.cond_br/);
});

test("a pasted log of lone functions is rebuilt, and its other output stays text", async (explorer) => {
  const dump = (pass, name, body) =>
    `// -----// IR Dump After ${pass} //----- //\r\nfunc.func @${name}() {\r\n${body}  return\r\n}\r\n\r\n`;
  const note = "\x1b[1mf.mlir:1:1: warning: <b>odd</b>\x1b[0m\r\n";
  await explorer.paste(`${dump("A (a)", "f", "  x.y\r\n")}${dump("A (a)", "g", "")}${note}${dump("B (b)", "f", "")}`);
  await explorer.press("Next pass");
  assert.deepEqual(await explorer.lines("[data-change]"), []);
  await explorer.press("Next pass");
  assert.deepEqual(await explorer.lines("[data-change]"), ["x.y"]);
  assert.ok((await explorer.lines()).includes("func.func @g() {"));
  assert.match(await explorer.section("Notes").textContent(), /warning: <b>odd<\/b>$/);
});

const WAYS_TO_OPEN_A_FOLDER = {
  async picked(explorer, folder) {
    const chooser = explorer.page.waitForEvent("filechooser");
    await explorer.press("More", "Open a folder of dumps…");
    await (await chooser).setFiles(folder);
  },
  async dropped({ page }, folder) {
    const session = await page.context().newCDPSession(page);
    const data = { items: [], files: [folder], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"]) {
      await session.send("Input.dispatchDragEvent", { type, x: 600, y: 400, data });
    }
  },
};

for (const [way, open] of Object.entries(WAYS_TO_OPEN_A_FOLDER)) {
  test(`a folder of dumps can be ${way}`, async (explorer, _, t) => {
    const folder = join(scratchFolder(t), "dumps");
    mkdirSync(join(folder, "module"), { recursive: true });
    // More than the browser lists at once.
    for (let step = 0; step < 120; step++) {
      const dump = `// -----// IR Dump After P (p${step}) //----- //\nmodule {\n}\n`;
      writeFileSync(join(folder, "module", `${step}_p.mlir`), dump);
    }
    await open(explorer, folder);
    await explorer.page.locator(".step-title", { hasText: "p2" }).first().waitFor();
    assert.deepEqual((await titles(explorer)).slice(0, 3), ["p0", "p1", "p2"]);
    assert.match(await explorer.text(".position"), /119 steps to go/);
  });
}
