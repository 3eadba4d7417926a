// Documents: where they come from, and how the user gets back to them.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { scratchFolder } from "./support/command.js";
import { explorerTests, fixture } from "./support/explorer.js";

const test = explorerTests();
const LOOP = readFileSync(fixture("loop.mlir"), "utf8");
const op = (name) => `%${name} = "test.op"() : () -> i32\n`;
const button = (row, name) => row.getByRole("button", { name, exact: true });
const editorHasFocus = (explorer) => explorer.page.evaluate(() => document.activeElement.matches(".editor"));

async function type(explorer, name) {
  if (!(await explorer.editor.count())) await explorer.press("Edit");
  await explorer.retype(op(name));
  await explorer.value(`%${name}`).waitFor();
  await explorer.settled();
}

test("Back and Forward walk through opens, pastes and runs, each with its view, across a reload", async (explorer) => {
  const sights = [];
  const moves = [
    () => explorer.selectOp("%floor ="),
    () => explorer.open(fixture("loop.mlir")).then(() => explorer.click(explorer.value("%x").first())),
    () => explorer.run("cse").then(() => explorer.press("Next pass")),
    () => explorer.run("loop-invariant-code-motion").then(() => explorer.press("Next rewrite")),
    () => explorer.paste(op("pasted")),
    () => explorer.open(fixture("area.log")).then(() => explorer.press("Next pass", "Next pass")),
  ];
  for (const move of moves) {
    await move();
    sights.push(await explorer.sight());
  }
  for (const sight of sights.slice(0, -1).reverse()) {
    await explorer.travel(-1);
    assert.deepEqual(await explorer.sight(), sight);
  }
  for (const sight of sights.slice(1)) {
    await explorer.reload();
    await explorer.travel(1);
    assert.deepEqual(await explorer.sight(), sight);
  }
});

const WAYS_TO_A_DOCUMENT = {
  "a file": (explorer) => explorer.open(fixture("area.log")).then(() => explorer.press("Next pass")),
  "a fork": (explorer) => explorer.press("More", "Fork from this step"),
  "an example": (explorer) => explorer.choose("Examples", "sccp").then(() => explorer.press("Next pass")),
  "a lesson": (explorer) => explorer.choose("Lessons", "Side effects").then(() => explorer.press("Next page")),
  "a move from a shared link": (explorer) => explorer.share().then(() => explorer.press("Previous pass")),
};

for (const [what, go] of Object.entries(WAYS_TO_A_DOCUMENT)) {
  test(`a reload after ${what} shows the same`, async (explorer) => {
    const first = await explorer.sight();
    await go(explorer);
    const sight = await explorer.sight();
    assert.notDeepEqual(sight, first);
    await explorer.reload();
    assert.deepEqual(await explorer.sight(), sight);
  });
}

test("a link's reader keeps their own place on a reload, and gets the link's in a new tab", async (explorer, visit) => {
  const [shared, link] = [await explorer.sight(), await explorer.share()];
  const reader = await visit(link);
  await reader.press("Previous pass");
  const moved = await reader.sight();
  await reader.reload();
  assert.deepEqual(await reader.sight(), moved);
  assert.deepEqual(await (await reader.newTab(link)).sight(), shared);
});

test("a link that is put in the address opens, and Back leaves it", async (explorer) => {
  const [shared, link] = [await explorer.sight(), await explorer.share()];
  await explorer.paste(op("mine"));
  await explorer.page.goto(link);
  await explorer.value("%scale").first().waitFor();
  assert.deepEqual(await explorer.sight(), shared);
  await explorer.travel(-1);
  assert.equal(await explorer.value("%mine").count(), 1);
});

test("passes on a step of a log make a branch, with a way back", async (explorer) => {
  await explorer.open(fixture("area.log"));
  await explorer.press("Next pass");
  const inLog = await explorer.sight();
  assert.equal(await explorer.run("csee"), "error");
  assert.equal(await explorer.run(""), "ready");
  await explorer.run("cse");
  await explorer.press("Next pass");
  assert.match((await explorer.lines("[data-change=erased]")).join(), /arith.muli/);
  await explorer.reload();
  assert.match(await explorer.text(".provenance"), /Branch of area.log at step 1 \(canonicalize\)/);
  await explorer.press("Return to area.log");
  assert.deepEqual(await explorer.sight(), inLog);
  await explorer.travel(-1);
  assert.equal(await explorer.pipeline.inputValue(), "cse");
  await explorer.travel(-1);
  assert.deepEqual(await explorer.sight(), inLog);
});

test("a paste over typed text, here or in another tab, leaves that text in the list", async (explorer) => {
  await type(explorer, "typed");
  await explorer.ir.focus();
  await explorer.page.evaluate((text) => navigator.clipboard.writeText(text), op("pasted"));
  await explorer.keys("ControlOrMeta+v");
  await explorer.value("%pasted").waitFor();
  const other = await explorer.newTab();
  assert.equal(await other.value("%pasted").count(), 1);
  await other.paste(op("elsewhere"));
  await explorer.reload();
  assert.equal(await explorer.value("%pasted").count(), 1);
  await explorer.openRecent("%typed");
  assert.equal(await explorer.value("%typed").count(), 1);
});

for (const [dialog, title] of [
  ["Examples", "sccp"],
  ["Lessons", "Side effects"],
]) {
  test(`a keystroke in one of the ${dialog} makes a copy, and opening one leaves the keys to the page`, async (explorer) => {
    await type(explorer, "typed");
    await explorer.choose(dialog, title);
    await explorer.editor.getByText("func.func").first().waitFor();
    assert.equal(await editorHasFocus(explorer), false);
    const original = await explorer.sight();
    await explorer.editor.press("ControlOrMeta+End");
    await explorer.editor.press("Enter");
    await explorer.page.locator(".provenance", { hasText: "Edited copy of" }).waitFor();
    await explorer.travel(-1);
    assert.deepEqual(await explorer.sight(), original);
    await explorer.travel(-1);
    assert.equal(await explorer.value("%typed").count(), 1);
  });
}

const WAYS_TO_LEAVE_AT_ONCE = {
  reloading: (explorer) => explorer.reload(),
  "going back": (explorer) => explorer.travel(-1).then(() => explorer.travel(1)),
  "opening a file": (explorer) => explorer.open(fixture("loop.mlir")).then(() => explorer.travel(-1)),
};

for (const [way, leaveAndReturn] of Object.entries(WAYS_TO_LEAVE_AT_ONCE)) {
  test(`the last keystrokes survive ${way} before the editor's pause ends`, async (explorer) => {
    await type(explorer, "first");
    // The editor's pause is now longer than the test.
    await explorer.page.evaluate(() => {
      const original = setTimeout;
      window.setTimeout = (run, delay) => original(run, delay === 200 ? 1e6 : delay);
    });
    await explorer.page.keyboard.insertText(op("last"));
    await leaveAndReturn(explorer);
    assert.deepEqual(await explorer.lines(), [op("first").trim(), op("last").trim()]);
  });
}

test("an edit whose reading was cancelled is still there when the editor opens again", async (explorer) => {
  await type(explorer, "first");
  // An engine that never answers stands for one that is at work.
  await explorer.page.workers()[0].evaluate(() => {
    self.onmessage = null;
  });
  await explorer.page.keyboard.insertText(op("last"));
  await explorer.press("Cancel", "Edit", "Edit");
  assert.match(await explorer.editor.textContent(), /%first.*%last/);
});

test("two tabs that edit one document keep both texts", async (explorer) => {
  await explorer.paste(op("common"));
  const other = await explorer.newTab();
  await other.press("Edit");
  await type(explorer, "left");
  await type(other, "right");
  assert.match(await other.page.getByRole("alert").textContent(), /Another tab has changed/);
  await type(other, "further");
  for (const [tab, name] of [
    [explorer, "left"],
    [other, "further"],
  ]) {
    await tab.reload();
    assert.deepEqual(await tab.lines(), [op(name).trim()]);
  }
  assert.deepEqual((await explorer.recentNames()).sort(), ["pasted.mlir", "pasted.mlir", "start.mlir"]);
});

test("a passing typo keeps the step and the selection, across a reload too", async (explorer) => {
  await explorer.paste(LOOP);
  await explorer.run("cse, loop-invariant-code-motion");
  await explorer.press("Next pass", "Next pass");
  await explorer.click(explorer.value("%quot").first());
  await explorer.press("Edit");
  const { position, marked } = await explorer.sight();
  for (const reloads of [false, true]) {
    await explorer.retype(LOOP.replace("%x, %y", "%x, %typo"));
    await explorer.page.locator(".problems", { hasText: "%typo" }).waitFor();
    if (reloads) await explorer.reload().then(() => explorer.press("Edit"));
    await explorer.retype(LOOP);
    await explorer.page.locator(".position", { hasText: "step 2 of 2" }).waitFor();
    assert.equal(await explorer.settled(), "ready");
    const sight = await explorer.sight();
    assert.deepEqual([sight.position, sight.marked], [position, marked]);
  }
});

test("+ adds to what is typed in the pipeline box, over a log too", async (explorer) => {
  for (const file of ["loop.mlir", "area.log"]) {
    await explorer.open(fixture(file));
    await explorer.pipeline.fill("sccp, ");
    await explorer.press("Add a pass");
    await explorer.click(explorer.page.locator(".pass-add", { has: explorer.page.getByText("cse", { exact: true }) }));
    assert.equal(await explorer.pipeline.inputValue(), "sccp, cse");
    assert.match(await explorer.text(".position"), /cse step 2 of 2/);
  }
});

test(
  "the open document heads the recent ones, though its place is yet to be written",
  async (explorer) => {
    await explorer.paste(op("mine"));
    assert.deepEqual(await explorer.recentNames(), ["pasted.mlir", "start.mlir"]);
    await explorer.openRecent("start.mlir");
    assert.deepEqual(await explorer.recentNames(), ["start.mlir", "pasted.mlir"]);
  },
  {
    // Holds back the timer that writes a place.
    initScript: () => {
      const start = setTimeout;
      globalThis.setTimeout = (work, delay, ...rest) => start(work, delay === 250 ? 60_000 : delay, ...rest);
    },
  },
);

test("a document can be renamed, saved as a file, deleted and brought back", async (explorer, _, t) => {
  await explorer.paste(op("mine"));
  const row = (await explorer.recent()).first();
  await button(row, "Rename").click();
  await row.getByRole("textbox").fill("<b>week 3");
  await explorer.keys("Enter");
  const download = explorer.page.waitForEvent("download");
  await button(row, "Save as a file").click();
  assert.match((await download).suggestedFilename(), /week 3\.mlir$/);
  assert.equal(readFileSync(await (await download).path(), "utf8"), op("mine"));
  await button(row, "Delete").click();
  await explorer.click(button(row, "Undo"));
  await explorer.reload();
  assert.match(await explorer.text(".status-file"), /^<b>week 3/);
  assert.match(basename(await explorer.save(scratchFolder(t), "More", "Save a snapshot file")), /week 3\.opscope$/);

  await button((await explorer.recent()).first(), "Delete").click();
  await explorer.page.getByText("is deleted").waitFor();
  await explorer.reload();
  assert.match(await explorer.page.getByRole("alert").textContent(), /no longer kept/);
  assert.deepEqual(await explorer.recentNames(), ["start.mlir"]);
});

test(
  "on a small laptop the editor and an error leave the IR most of the height",
  async (explorer) => {
    await explorer.press("Edit");
    await explorer.retype(LOOP.replace("%x, %y", "%x, %typo"));
    await explorer.page.locator(".problems", { hasText: "%typo" }).waitFor();
    for (const part of [explorer.ir, explorer.page.locator(".editor")]) {
      assert.ok((await part.boundingBox()).height >= 280);
    }
  },
  { viewport: { width: 1366, height: 650 } },
);
