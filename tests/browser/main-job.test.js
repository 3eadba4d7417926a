import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { explorerTests, fixture } from "./support/explorer.js";

const test = explorerTests();

test("the page opens on a worked example with a move and a refusal", async (explorer) => {
  assert.equal(await explorer.settled(), "ready");
  const moved = await explorer.lines("[data-change=moved]:not(.old)");
  assert.deepEqual(moved, ["%scale = arith.muli %gain, %level : i32", "%bias = arith.addi %scale, %scale : i32"]);
  assert.match(await explorer.ir.locator(".remark").first().textContent(), /divide by zero/);
  assert.match(await explorer.text('[aria-label="Rewrites and refusals"]'), /%share/);
});

test("open, select, step, share and reopen", async (explorer, visit) => {
  assert.equal(await explorer.open(fixture("loop.mlir")), "ready");
  await explorer.click(explorer.value("%x").first());
  assert.deepEqual(await explorer.marks("%x"), ["definition", "use"]);

  await explorer.run("cse, loop-invariant-code-motion");
  assert.deepEqual(await explorer.lines("[data-change]"), []);
  await explorer.press("Next pass");
  assert.deepEqual(await explorer.lines("[data-change=erased]"), ["%y = arith.muli %a, %b : i32"]);
  assert.equal((await explorer.lines("[data-change=modified]")).at(-1), "%twice = arith.addi %x, %x : i32");
  assert.deepEqual(await explorer.ir.locator(".changed").allTextContents(), ["%y", "%x"]);
  await explorer.click(explorer.value("%x").first());
  assert.match(await explorer.section("getUses").textContent(), /2 uses/);

  const reopened = await visit(await explorer.share());
  assert.equal(await reopened.pipeline.inputValue(), "cse, loop-invariant-code-motion");
  assert.deepEqual(await reopened.lines(), await explorer.lines());
  assert.deepEqual(await reopened.marks("%x"), await explorer.marks("%x"));
  assert.equal(await reopened.inspector.textContent(), await explorer.inspector.textContent());
});

test("the inspector's answers are links, with back and forward", async (explorer) => {
  await explorer.open(fixture("loop.mlir"));
  await explorer.click(explorer.value("%quot").first());
  assert.match(await explorer.section("getUses").textContent(), /2 uses/);
  assert.match(await explorer.section("getUsers").textContent(), /1 user/);
  await explorer.click(explorer.section("getUsers").locator(".link").first());
  assert.deepEqual(await explorer.lines("[data-relation=selected]"), ["%mix = arith.xori %quot, %quot : i32"]);
  assert.deepEqual(await explorer.lines("[data-relation=defining-op]"), ["%quot = arith.divsi %twice, %b : i32"]);
  await explorer.press("Back");
  assert.deepEqual(await explorer.marks("%quot"), ["definition", "use", "use"]);

  await explorer.click(explorer.value("%i").first());
  assert.match(await explorer.section("getDefiningOp").textContent(), /block argument/);
});

test("hovering lights up a value without selecting it", async (explorer) => {
  await explorer.open(fixture("loop.mlir"));
  await explorer.value("%b").last().hover();
  assert.deepEqual(await explorer.ir.locator(".hovered").allTextContents(), ["%b", "%b", "%b", "%b"]);
  assert.equal(await explorer.ir.locator("[data-mark]").count(), 0);
});

test("the keyboard alone selects, pins, steps and folds", async (explorer) => {
  await explorer.open(fixture("loop.mlir"));
  await explorer.run("cse");
  await explorer.keys("/");
  await explorer.page.keyboard.type("divsi");
  await explorer.keys("Escape");
  assert.equal(await explorer.ir.locator(".found").count(), 1);

  // The arrows go on from the match.
  await explorer.keys("ArrowDown", ...Array(4).fill("ArrowUp"));
  assert.deepEqual(await explorer.lines("[data-relation=selected]"), ["%x = arith.muli %a, %b : i32"]);
  await explorer.keys("ArrowRight", "p");
  assert.equal(await explorer.ir.locator('[data-value="%x"][data-pin="1"]').count(), 2);

  await explorer.keys("]");
  assert.equal((await explorer.lines("[data-change=erased]")).length, 1);
  await explorer.keys("[", "ArrowUp", "Enter");
  assert.equal(await explorer.value("%quot").count(), 0);

  await explorer.keys("?");
  assert.match(await explorer.text("dialog"), /Next rewrite/);
  await explorer.keys("Escape");
  assert.equal(await explorer.page.locator("dialog").count(), 0);
});

test("a diff can stand side by side", async (explorer) => {
  await explorer.open(fixture("loop.mlir"));
  await explorer.run("cse");
  await explorer.keys("]", "d");
  const row = explorer.ir.locator(".row", { has: explorer.page.locator("[data-change=modified]") });
  const halves = await row.locator(".code").allTextContents();
  assert.deepEqual(
    halves.map((half) => half.trim()),
    ["%twice = arith.addi %x, %y : i32", "%twice = arith.addi %x, %x : i32"],
  );
});

test("a gzipped file opens", async (explorer) => {
  assert.equal(
    await explorer.open({ name: "loop.mlir.gz", text: gzipSync(readFileSync(fixture("loop.mlir"))) }),
    "ready",
  );
  assert.equal(await explorer.value("%twice").count(), 2);
});

test("chunks are listed, and the outline leads to a symbol", async (explorer) => {
  const text = "func.func private @first()\n// -----\nfunc.func private @second()\nfunc.func private @third()\n";
  await explorer.open({ name: "chunks.mlir", text });
  await explorer.page.getByLabel("Chunk").selectOption({ index: 1 });
  await explorer.press("Outline");
  await explorer.click(explorer.page.getByLabel("Symbols", { exact: true }).getByRole("button", { name: "@third" }));
  assert.match(await explorer.inspector.textContent(), /@third/);
  assert.doesNotMatch(await explorer.ir.textContent(), /@first/);
});

test("ops are tinted by an attribute", async (explorer) => {
  const text = ["a", "b", "a"].map((device) => `"test.op"() {device = "${device}"} : () -> ()`).join("\n");
  await explorer.open({ name: "devices.mlir", text });
  await explorer.press("View");
  await explorer.page.getByLabel("Tint by attribute").fill("device");
  await explorer.settled();
  assert.equal((await explorer.lines(".tint-0")).length, 2);
  assert.equal((await explorer.lines(".tint-1")).length, 1);
  assert.equal(await explorer.page.locator(".legend .chip").count(), 2);
});

test("only the rows in sight exist, and the last can be reached", async (explorer) => {
  const ops = Array.from({ length: 20_000 }, (_, index) => `%v${index} = "test.op"() : () -> i32`);
  await explorer.open({ name: "long.mlir", text: ops.join("\n") });
  assert.ok((await explorer.lines()).length < 200);
  // Taller rows make the list outgrow what a browser can scroll, as a million rows do.
  const height = await explorer.ir.evaluate((ir) => ir.scrollHeight);
  await explorer.ir.evaluate((ir) => ir.style.setProperty("--row", "400px"));
  await explorer.page.waitForFunction(
    ([ir, height]) => ir.scrollHeight > 2 * height,
    [await explorer.ir.elementHandle(), height],
  );
  await explorer.ir.press("End");
  await explorer.value("%v19999").waitFor();
  assert.ok((await explorer.ir.evaluate((ir) => ir.scrollHeight)) < 20_000 * 400);
  assert.equal(await explorer.value("%v0").count(), 0);
});

test("ticks show changes that are out of sight, and stepping holds the scroll position", async (explorer) => {
  const pair = (_, n) =>
    `%a${n} = arith.constant ${n} : i32\n%b${n} = arith.constant ${n} : i32\n"test.use"(%b${n}) : (i32) -> ()`;
  await explorer.open({ name: "pairs.mlir", text: Array.from({ length: 2000 }, pair).join("\n") });
  await explorer.run("cse");
  await explorer.page.getByRole("searchbox", { name: "Search" }).fill("%a1500 ");
  await explorer.click(explorer.value("%a1500"));
  await explorer.press("Next pass");
  assert.equal((await explorer.marks("%a1500"))[0], "definition");
  const [token, view] = [await explorer.value("%a1500").first().boundingBox(), await explorer.ir.boundingBox()];
  assert.ok(token.y >= view.y && token.y < view.y + view.height);
  assert.equal(await explorer.page.locator(".ticks .tick-erased").count(), 1);
});

test("a dropped file opens", async (explorer) => {
  const dataTransfer = await explorer.page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(['%dropped = "test.op"() : () -> i32'], "dropped.mlir"));
    return transfer;
  });
  await explorer.ir.dispatchEvent("drop", { dataTransfer });
  await explorer.settled();
  assert.equal(await explorer.value("%dropped").count(), 1);
});
