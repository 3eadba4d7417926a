// A release build's engine comes in two parts, of which the worked example needs only the first.

import assert from "node:assert/strict";
import { generate } from "../../benches/shapes.js";
import { explorerTests } from "./support/explorer.js";

const test = explorerTests();
const REST = "**/worker_rest.wasm";
const FOLDABLE = `func.func @f() -> i32 {
  %a = arith.constant 20 : i32
  %b = arith.addi %a, %a : i32
  return %b : i32
}`;

/** Starts afresh, with `answer` given each request for the rest and its number. Waits for the first request. */
async function revisit(explorer, answer) {
  const routes = [];
  const asked = new Promise((resolve) => {
    explorer.page.route(REST, (route) => resolve(answer(route, routes.push(route))));
  });
  await explorer.page.reload();
  assert.equal(await explorer.settled(), "ready");
  await Promise.race([asked, explorer.page.waitForTimeout(20_000).catch(() => {})]);
  assert.equal(routes.length, 1, "the engine is not split; this needs a release build and wasm-split");
  return routes;
}

async function assertFolds(explorer) {
  await explorer.paste(FOLDABLE);
  await explorer.run("sccp");
  await explorer.press("Next pass");
  assert.match((await explorer.lines()).join("\n"), /arith.constant 40 : i32/);
}

test("the worked example can be used before the rest of the engine arrives", async (explorer) => {
  const routes = await revisit(explorer, () => {});
  await explorer.selectOp("arith.divsi");
  assert.match(await explorer.inspector.textContent(), /getParentRegion/);
  await explorer.press("Previous pass", "Next rewrite", "Next pass");
  await explorer.click(explorer.value("%gain").first());
  assert.match(await explorer.share(), /#./);
  assert.equal(routes.length, 1);
});

test("so can a large file of plain ops with locations", async (explorer) => {
  const routes = await revisit(explorer, () => {});
  for (const shape of ["flat", "fanout", "locations"]) {
    assert.equal(await explorer.open({ name: `${shape}.mlir`, text: generate(shape, 30_000) }), "ready");
    assert.match((await explorer.lines())[0], /^func.func @f/);
  }
  assert.equal(routes.length, 1);
});

test("a list in the inspector of a large file comes whole after a moment", async (explorer) => {
  await explorer.open({ name: "fanout.mlir", text: generate("fanout", 30_000) });
  await explorer.click(explorer.value("%a").first());
  await explorer.section("getUses()").getByText("and more").waitFor();
});

test("a pass that is asked for at once waits for the rest", async (explorer) => {
  const routes = await revisit(explorer, (route, number) => number > 1 && route.continue());
  await assertFolds(explorer);
  assert.equal(routes.length, 2);
});

test(
  "if the rest cannot be loaded, the engine stops, and the next one tries again",
  async (explorer) => {
    await revisit(explorer, (route) => route.fulfill({ status: 404 }));
    await explorer.run("sccp");
    assert.match(await explorer.page.getByRole("alert").textContent(), /engine stopped.*worker_rest.wasm/);
    assert.equal(await explorer.settled(), "ready");
    await explorer.page.unroute(REST);
    await assertFolds(explorer);
  },
  { expectedFault: /404/ },
);
