import assert from "node:assert/strict";
import { explorerTests } from "./support/explorer.js";

const test = explorerTests();

const padding = Array.from({ length: 30 }, (_, n) => `key${n} = 1`).join(", ");
const TEXT = `%a = arith.constant 1 : i32
%b = arith.constant 1 : i32
"test.use"(%b) {${padding}, zebra = 1} : (i32) -> ()
"test.other"() {zebra} : () -> ()`;

async function search(explorer, text) {
  await explorer.page.getByRole("searchbox", { name: "Search" }).fill(text);
  await explorer.settled();
}

/** Waits until the current match is what lies on top at its own centre. */
function currentMatchInSight(explorer) {
  return explorer.page.waitForFunction(() => {
    const match = document.querySelector(".ir .current-match");
    const box = match?.getBoundingClientRect();
    return box && document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2) === match;
  });
}

test("a search scrolls sideways to its current match, and selects it", async (explorer) => {
  await explorer.open({ name: "wide.mlir", text: TEXT });
  await search(explorer, "zebra");
  await currentMatchInSight(explorer);
  assert.ok(await explorer.ir.evaluate((ir) => ir.scrollLeft > 0));
  assert.equal(await explorer.ir.locator(".current-match").count(), 1);
  assert.match(await explorer.inspector.textContent(), /test\.use/);

  await explorer.press("Next match");
  await currentMatchInSight(explorer);
  assert.match(await explorer.inspector.textContent(), /test\.other/);

  await explorer.run("cse");
  await explorer.press("Next pass", "View");
  await explorer.click(explorer.page.getByRole("radio", { name: "Side by side" }));
  await explorer.page.keyboard.press("Escape");
  await search(explorer, "zebra =");
  await search(explorer, "zebra");
  await currentMatchInSight(explorer);
});

test("a search of all steps leads to the step that has the text", async (explorer) => {
  await explorer.open({ name: "wide.mlir", text: TEXT });
  await explorer.run("cse, symbol-dce");
  await explorer.press("Next pass", "Next pass");
  await search(explorer, "%a");
  assert.equal(await explorer.text(".search [role=status]"), "No match");
  await explorer.press("All steps");
  await explorer.click(explorer.section("Search in all steps").getByRole("button", { name: "Input" }));
  assert.deepEqual(await explorer.marks("%a"), ["definition"]);
});
