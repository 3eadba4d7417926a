import assert from "node:assert/strict";
import axe from "axe-core";
import { explorerTests, fixture } from "./support/explorer.js";

const test = explorerTests();

async function assertAccessible({ page }) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));
  const found = violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.target} ${node.failureSummary}`),
  );
  assert.deepEqual(found, []);
}

for (const colorScheme of ["light", "dark"]) {
  test(
    `axe finds nothing in the ${colorScheme} theme`,
    async (explorer) => {
      await explorer.selectOp("%floor =");
      await assertAccessible(explorer);
      await explorer.keys("[");
      await explorer.click(explorer.value("%scale").first());
      await explorer.keys("p");
      await explorer.press("View");
      await assertAccessible(explorer);
      await explorer.keys("Escape");
      for (const key of ["x", "h", "a", "r", "?"]) {
        await explorer.keys(key);
        await assertAccessible(explorer);
        await explorer.keys("Escape");
      }
      await explorer.open(fixture("area.log"));
      await assertAccessible(explorer);
      await explorer.run("cse");
      await explorer.share();
      await assertAccessible(explorer);
      await explorer.paste("%a = arith.addi %b, %b : i32");
      await explorer.editor.waitFor();
      await assertAccessible(explorer);
    },
    { colorScheme },
  );

  test(
    `axe finds nothing in a run in the ${colorScheme} theme`,
    async (explorer) => {
      await explorer.press("Tools", "Run", "Run the function");
      await explorer.click(explorer.page.getByRole("checkbox", { name: "Compare the steps" }));
      await assertAccessible(explorer);
      await explorer.page.getByRole("textbox", { name: "Argument %n" }).fill("9");
      await explorer.click(explorer.value("%pixels").first());
      await assertAccessible(explorer);
    },
    { colorScheme },
  );

  test(
    `axe finds nothing in graphs, questions, lessons and presenting in the ${colorScheme} theme`,
    async (explorer) => {
      await explorer.click(explorer.value("%bias").first());
      await explorer.press("Backward slice", "Graph", "Query");
      await explorer.page.locator(".graph .node").first().waitFor();
      await assertAccessible(explorer);
      await explorer.press("More", "Embed…");
      await assertAccessible(explorer);
      await explorer.press("Close", "Lessons");
      await explorer.click(explorer.page.locator("dialog .card", { hasText: "Side effects" }));
      await explorer.selectOp("%ratio =");
      await explorer.press("Check");
      await assertAccessible(explorer);
      await explorer.press("More", "Present");
      await assertAccessible(explorer);
    },
    { colorScheme },
  );
}

test("a screen reader hears what the arrow keys select", async (explorer) => {
  await explorer.open({ name: "a.mlir", text: '%a = "t.make"() : () -> i32\n"t.use"(%a) : (i32) -> ()\n' });
  await explorer.selectOp("t.make");
  await explorer.keys("ArrowDown");
  assert.equal(await explorer.text(".ir-pane [aria-live]"), 'Line 2: "t.use"(%a) : (i32) -> ()');
  await explorer.keys("ArrowRight", "ArrowRight");
  assert.equal(await explorer.text(".ir-pane [aria-live]"), "%a");
});

test("a dialog gives the focus back", async (explorer) => {
  await explorer.keys("i", "?", "Escape");
  assert.equal(await explorer.page.evaluate(() => document.activeElement.ariaLabel), "IR");
});

test("the chosen theme survives a reload", async (explorer) => {
  const paper = () => explorer.page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await paper();
  await explorer.press("Switch between light and dark");
  await explorer.page.reload();
  await explorer.settled();
  assert.notEqual(await paper(), light);
});

test(
  "at a phone's width the page steps, and does not scroll sideways",
  async (explorer) => {
    await explorer.press("Previous pass");
    assert.notDeepEqual(await explorer.lines("[data-change=erased]"), []);
    assert.equal(await explorer.page.evaluate(() => document.documentElement.scrollWidth), 375);
  },
  { viewport: { width: 375, height: 667 } },
);

for (const width of [320, 375, 768]) {
  test(
    `at ${width} px nothing leaves the page, even in a font much wider than any fallback`,
    async (explorer) => {
      await explorer.page.evaluate(() => {
        const wide = new CSSStyleSheet();
        wide.replaceSync("* { letter-spacing: 0.15em !important }");
        document.adoptedStyleSheets = [wide];
      });
      const assertFits = async (what) => {
        const outside = await explorer.page.evaluate(() =>
          [...document.querySelectorAll("main :is(button, input, select, .menu-panel)")]
            .filter((control) => !control.closest(".scroller, .enclosing, .inspector"))
            .filter((control) => {
              const { left, right } = control.getBoundingClientRect();
              return left < 0 || right > innerWidth;
            })
            .map((control) => control.ariaLabel ?? control.textContent),
        );
        assert.deepEqual(outside, [], what);
        assert.equal(await explorer.page.evaluate(() => document.documentElement.scrollWidth), width, what);
      };
      await assertFits("the first screen");
      await explorer.page.getByRole("searchbox", { name: "Search" }).fill("arith");
      for (const button of ["Previous rewrite", "Graph", "Query", "View", "More", "Present", "Stop presenting"]) {
        await explorer.press(button);
        await assertFits(button);
      }
      await explorer.press("Lessons");
      await explorer.click(explorer.page.locator("dialog .card").first());
      await assertFits("a lesson");
    },
    { viewport: { width, height: 667 } },
  );
}
