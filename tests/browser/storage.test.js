// What earlier releases stored, and a browser that will not store.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { scratchFolder } from "./support/command.js";
import { explorerTests, fixture } from "./support/explorer.js";

const test = explorerTests();
const TWICE =
  '%a = arith.constant 1 : i32 // größer\n%b = arith.constant 1 : i32\n"test.use"(%a, %b) : (i32, i32) -> ()\n';

const storedKeys = (explorer) => explorer.page.evaluate(() => Object.keys(localStorage).sort());

/** Writes what a page of storage format 1 left behind, and comes to the site anew. */
async function arriveWithDraft(explorer, current) {
  await explorer.page.evaluate(
    (draft) => {
      localStorage.setItem("opscope.draft.v1", JSON.stringify(draft));
      localStorage.setItem("opscope.theme.v1", '"dark"');
      return new Promise((done) => indexedDB.deleteDatabase("opscope").addEventListener("success", done));
    },
    { name: "mine.mlir", text: TWICE, pipeline: "cse", current },
  );
  return explorer.newTab();
}

async function assertShowsDraft(explorer) {
  assert.match(await explorer.text(".status-file"), /^mine.mlir/);
  assert.equal(await explorer.pipeline.inputValue(), "cse");
  await explorer.press("Edit");
  await explorer.editor.waitFor();
  assert.equal((await explorer.editor.locator(".cm-line").allTextContents()).join("\n"), TWICE);
}

test("the current draft of format 1 opens, and becomes one document", async (explorer) => {
  const tab = await arriveWithDraft(explorer, true);
  await assertShowsDraft(tab);
  assert.equal(await tab.page.locator("html").getAttribute("data-theme"), "dark");
  assert.deepEqual(await storedKeys(tab), ["opscope.theme.v1"]);
  await tab.reload();
  await assertShowsDraft(tab);
  assert.deepEqual(await tab.recentNames(), ["mine.mlir"]);
});

test("a draft of format 1 that was set aside is in the list", async (explorer) => {
  const tab = await arriveWithDraft(explorer, false);
  assert.match(await tab.text(".status-file"), /^start.mlir/);
  await tab.openRecent("mine.mlir");
  await assertShowsDraft(tab);
});

test("a draft of format 1 stays where it is for as long as the database is refused", async (explorer) => {
  await explorer.page.context().addInitScript(() => Object.defineProperty(window, "indexedDB", { value: undefined }));
  const tab = await arriveWithDraft(explorer, true);
  await assertShowsDraft(tab);
  assert.ok((await storedKeys(tab)).includes("opscope.draft.v1"));
  await tab.retype('%edited = "test.op"() : () -> i32');
  await tab.value("%edited").waitFor();
  await tab.reload();
  assert.equal(await tab.value("%edited").count(), 1);
});

function refuseAllStorage() {
  for (const name of ["indexedDB", "localStorage", "sessionStorage"]) {
    Object.defineProperty(window, name, {
      get() {
        throw new DOMException("Access is denied for this document.", "SecurityError");
      },
    });
  }
}

test(
  "with all storage refused the page says so, Back still works, and leaving asks first",
  async (explorer) => {
    assert.equal(await explorer.page.getByRole("alert").count(), 0);
    assert.equal(await explorer.paste(TWICE), "ready");
    assert.match(await explorer.page.getByRole("alert").textContent(), /refuses to store.*pasted.mlir.*Snapshot file/);
    assert.match(await explorer.text(".status-bar"), /not kept/);
    await explorer.press("Next pass");
    const sight = await explorer.sight();
    await explorer.open(fixture("loop.mlir"));
    await explorer.travel(-1);
    assert.deepEqual(await explorer.sight(), sight);
    assert.deepEqual((await explorer.recentNames()).sort(), ["loop.mlir", "pasted.mlir", "start.mlir"]);

    const asked = explorer.page.waitForEvent("dialog");
    await explorer.page.close({ runBeforeUnload: true });
    assert.equal((await asked).type(), "beforeunload");
    await (await asked).accept();
  },
  { initScript: refuseAllStorage },
);

test(
  "when storage is full the page says so and goes on, and what it had stays",
  async (explorer) => {
    // The browser remembers for a while how much room a site has, so this one must be new to it.
    const address = explorer.page.url().replace("127.0.0.1", "localhost");
    const session = await explorer.page.context().newCDPSession(explorer.page);
    await session.send("Storage.overrideQuotaForOrigin", { origin: new URL(address).origin, quotaSize: 500_000 });
    const tab = await explorer.newTab(address);
    await tab.paste(TWICE);
    const text = `// ${randomBytes(1_000_000).toString("hex")}\n%large = "test.op"() : () -> i32\n`;
    assert.equal(await tab.open({ name: "large.mlir", text }), "ready");
    assert.match(await tab.page.getByRole("alert").textContent(), /storage is full.*large.mlir/);
    await tab.travel(-1);
    await tab.travel(1);
    assert.equal(await tab.value("%large").count(), 1);
    await tab.reload();
    assert.deepEqual((await tab.recentNames()).sort(), ["pasted.mlir", "start.mlir"]);
  },
  { expectedFault: /^http:\/\/localhost:/ },
);

test("past their limit old copies of files make way, but no text, no renamed file and no parent", async (explorer) => {
  for (const name of ["old", "renamed", "parent"]) await explorer.open({ name: `${name}.mlir`, text: TWICE });
  await explorer.press("More", "Fork from this step");
  await explorer.paste(TWICE);
  await explorer.page.evaluate(async () => {
    const ended = (target, event) => new Promise((done) => target.addEventListener(event, () => done(target.result)));
    const transaction = (await ended(indexedDB.open("opscope"), "success")).transaction("summaries", "readwrite");
    const summaries = transaction.objectStore("summaries");
    for (const summary of await ended(summaries.getAll(), "success")) {
      summaries.put(
        { ...summary, bytes: 1e9, title: summary.name === "renamed.mlir" ? "mine" : undefined },
        summary.id,
      );
    }
    await ended(transaction, "complete");
  });
  await explorer.open({ name: "new.mlir", text: TWICE });
  const names = ["mine", "new.mlir", "parent-step-0.mlir", "parent.mlir", "pasted.mlir", "start.mlir"];
  assert.deepEqual((await explorer.recentNames()).sort(), names);
});

test("a file that does not open leaves no document behind", async (explorer) => {
  assert.equal(await explorer.open({ name: "model.zip", text: "PK\x03\x04" }), "error");
  await explorer.open(fixture("loop.mlir"));
  await explorer.reload();
  assert.deepEqual((await explorer.recentNames()).sort(), ["loop.mlir", "start.mlir"]);
});

test("a snapshot file is kept with the name, pipeline and view that it holds", async (explorer, _, t) => {
  await explorer.open(fixture("loop.mlir"));
  await explorer.run("cse");
  await explorer.press("Next pass");
  const sight = await explorer.sight();
  await explorer.open(await explorer.save(scratchFolder(t), "More", "Save a snapshot file"));
  await explorer.reload();
  assert.deepEqual(await explorer.sight(), sight);
  assert.deepEqual(await explorer.recentNames(), ["loop.mlir", "loop.mlir", "start.mlir"]);
});

test("an embedded link leaves no document behind", async (explorer, visit) => {
  await explorer.open(fixture("loop.mlir"));
  const embedded = await visit((await explorer.share()).replace("#", "?embed#"));
  assert.deepEqual(await (await embedded.newTab()).recentNames(), ["start.mlir"]);
});
