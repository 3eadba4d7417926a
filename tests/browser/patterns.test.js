// Writing patterns in the page, and never losing them.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { explorerTests } from "./support/explorer.js";

const test = explorerTests();

const TOY = "transpose(transpose(x))";
const IR = `func.func @f(%a: i32, %b: i32) -> i32 {
  %d = arith.subi %a, %b : i32
  %s = arith.muli %d, %b : i32
  return %s : i32
}`;
const SWAP = "Pattern Swap => replace op<arith.subi>(x: Value, y: Value) with op<arith.addi>(y, x);";

const editor = ({ page }) => page.getByRole("textbox", { name: "Patterns in PDLL" });
const report = ({ page }) => page.getByRole("region", { name: "Matches" });
const written = async (explorer) => (await editor(explorer).locator(".cm-line").allTextContents()).join("\n");
const says = (explorer, text) => report(explorer).getByText(text).first().waitFor();

async function showPanel(explorer) {
  await explorer.press("Tools", "Patterns");
  await editor(explorer).waitFor();
}

async function type(explorer, text) {
  await editor(explorer).press("ControlOrMeta+a");
  await editor(explorer).press("Backspace");
  await explorer.page.keyboard.insertText(text);
}

/** Types, and waits until the engine has read it. */
async function write(explorer, text) {
  await type(explorer, text);
  await editor(explorer).blur();
  await explorer.settled();
}

async function withSwap(explorer) {
  await explorer.open({ name: "a.mlir", text: IR });
  await showPanel(explorer);
  await write(explorer, SWAP);
  await says(explorer, "1 rewrite");
}

test("the example shows a match with its bindings, and a near miss in both texts", async (explorer) => {
  await explorer.choose("Examples", TOY);
  await says(explorer, "DoubleTranspose");
  assert.equal((await explorer.lines("[data-change=erased]")).length, 2);
  await explorer.click(report(explorer).getByRole("button", { name: "#1" }));
  assert.deepEqual(await editor(explorer).locator("[data-tone=rewrite]").allTextContents(), ["inner", "x"]);
  assert.match(await report(explorer).textContent(), /x %x/);

  await explorer.selectOp("%back =");
  await says(explorer, "comes from toy.mul, not from toy.transpose");
  assert.equal(await editor(explorer).locator("[data-tone=refusal]").first().textContent(), "inner");
  assert.match(await explorer.ir.locator("[data-relation=defining-op]").textContent(), /toy\.mul/);
});

test("patterns apply as they are typed, with errors in place and names completed", async (explorer) => {
  await explorer.open({ name: "a.mlir", text: IR });
  await showPanel(explorer);
  await type(explorer, "Pattern P =>\nreplace op<arith.subi>(x: Value, y: Value) with z;");
  await says(explorer, "undefined reference to `z`");
  assert.equal(await editor(explorer).locator(".cm-lintRange").textContent(), "z");
  assert.equal(await explorer.pipeline.inputValue(), "apply-patterns");

  await explorer.keys("Backspace", "Backspace");
  await explorer.page.keyboard.type("op<arith.maxs");
  await explorer.page.getByRole("option", { name: /arith\.maxsi/ }).click();
  await explorer.page.keyboard.insertText(">(x, y);");
  await says(explorer, "1 rewrite");
  assert.deepEqual(await explorer.lines("[data-change=added]"), ["%d = arith.maxsi %a, %b : i32"]);

  await write(explorer, SWAP.replace("addi", "subi"));
  await says(explorer, "never converge");
  await write(explorer, SWAP.replace("addi", "addf"));
  await says(explorer, "does not verify");
});

test("a pattern is made from the selected and the pinned ops", async (explorer) => {
  await explorer.open({ name: "a.mlir", text: IR });
  await showPanel(explorer);
  await explorer.selectOp("arith.subi");
  await explorer.press("Pin");
  await explorer.selectOp("arith.muli");
  await explorer.press("Make a pattern from these ops");
  await says(explorer, "matches");
  assert.match(
    await written(explorer),
    /let d = op<arith.subi>\(a: Value, b: Value\);\s+let root = op<arith.muli>\(d\.0, b\)/,
  );
  await explorer.page.keyboard.insertText("replace root with a;");
  await explorer.ir.getByText("return %a").waitFor();
});

test("Check gives a counterexample to a wrong pattern", async (explorer) => {
  await withSwap(explorer);
  await explorer.press("Check");
  await says(explorer, "a counterexample");
  assert.match(await report(explorer).textContent(), /goes wrong at rewrite #1, by Swap/);
});

test("patterns travel in a link, a snapshot and an HTML file", async (explorer, visit, t) => {
  const folder = mkdtempSync(join(tmpdir(), "opscope-"));
  t.after(() => rmSync(folder, { recursive: true }));
  await withSwap(explorer);
  const linked = await visit(await explorer.share());
  const opened = await visit();
  await opened.open(await explorer.save(folder, "More", "Save a snapshot file"));
  const html = await explorer.save(folder, "More", "Save as one HTML file");
  const packed = await visit(pathToFileURL(html).href);
  for (const other of [linked, opened, packed]) {
    await says(other, "1 rewrite");
    await editor(other).waitFor();
    assert.equal(await written(other), SWAP);
  }
  await write(linked, SWAP.replace("Swap", "Mine"));
  await linked.reload();
  await says(linked, "Mine");
});

test("an edited example is a copy that outlasts a reload, Back, the example and the worker", async (explorer) => {
  await explorer.choose("Examples", TOY);
  const mine = "Pattern Mine => replace op<toy.mul>(x: Value, x) with x;";
  await write(explorer, mine);
  await explorer.reload();
  await says(explorer, "Mine");

  await explorer.travel(-1);
  await says(explorer, "DoubleTranspose");
  await explorer.travel(1);
  await says(explorer, "Mine");
  await explorer.choose("Examples", TOY);
  await explorer.openRecent("toy-transpose-edited");
  await says(explorer, "Mine");

  await explorer.page.workers()[0].evaluate(() => setTimeout(() => close()));
  await explorer.page.getByText("A new one has started").waitFor();
  await explorer.settled();
  await says(explorer, "Mine");
  assert.equal(await written(explorer), mine);
});

test("keystrokes just before a reload are kept", async (explorer) => {
  await withSwap(explorer);
  await editor(explorer).press("ControlOrMeta+End");
  await explorer.page.keyboard.insertText(" // last words");
  await explorer.reload();
  await editor(explorer).waitFor();
  assert.equal(await written(explorer), `${SWAP} // last words`);
  assert.ok((await explorer.lines()).some((line) => line.includes("arith.muli")));
});

test("so are the first ones, whose document is not stored yet", async (explorer) => {
  await explorer.open({ name: "a.mlir", text: IR });
  await showPanel(explorer);
  // No transaction can start from here on, as when the page closes.
  await explorer.page.evaluate(() => Object.assign(IDBDatabase.prototype, { transaction: undefined }));
  await write(explorer, SWAP);
  await explorer.reload();
  await says(explorer, "1 rewrite");
  assert.match(await explorer.text(".status-file"), /a-edited/);
});

test("the two editors take turns on one document", async (explorer) => {
  await withSwap(explorer);
  await explorer.press("Edit");
  await explorer.retype(IR.replace("@f", "@g"));
  await write(explorer, SWAP.replace("Swap", "Second"));
  await explorer.retype(IR.replace("@f", "@h"));
  await explorer.ir.getByText("@h").waitFor();
  await explorer.reload();
  await says(explorer, "Second");
  assert.ok((await explorer.lines()).some((line) => line.includes("@h")));
  assert.deepEqual((await explorer.recentNames()).slice(0, 2), ["a-edited.mlir", "a.mlir"]);
});

test("two tabs each keep their patterns", async (explorer) => {
  await withSwap(explorer);
  const tab = await explorer.newTab();
  await editor(tab).waitFor();
  await write(tab, SWAP.replace("Swap", "There"));
  await write(explorer, SWAP.replace("Swap", "Here"));
  await explorer.page.getByText("Another tab has changed this document").waitFor();
  for (const [each, name] of [
    [explorer, "Here"],
    [tab, "There"],
  ]) {
    await each.reload();
    await says(each, name);
  }
});

test("a file of patterns is applied to the open IR", async (explorer) => {
  await explorer.open({ name: "a.mlir", text: IR });
  await explorer.open({ name: "swap.pdll", text: SWAP });
  await says(explorer, "1 rewrite");
  await editor(explorer).waitFor();
  assert.equal(await written(explorer), SWAP);
});
