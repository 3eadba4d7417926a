import assert from "node:assert/strict";
import { explorerTests } from "./support/explorer.js";

const test = explorerTests();
const PHONE = { viewport: { width: 390, height: 760 } };

const button = (explorer, name) => explorer.page.getByRole("button", { name, exact: true });
const overflows = (explorer) => explorer.page.evaluate(() => document.documentElement.scrollWidth > innerWidth);

async function openLesson(explorer, title) {
  await explorer.press("Lessons");
  await explorer.click(explorer.page.locator("dialog .card", { hasText: title }));
}

test("a reader predicts, and the pass decides", async (explorer, visit) => {
  await openLesson(explorer, "Side effects");
  for (const op of ["%product =", "%ratio ="]) await explorer.selectOp(op);
  await explorer.press("Check");
  assert.match(await explorer.text(".quiz"), /Not quite.*%product right.*%ratio wrong.*divide by zero.*%more missed/);
  await explorer.press("Try again");
  for (const op of ["%product =", "%more ="]) await explorer.selectOp(op);
  await explorer.press("Check", "Next page");
  const reopened = await visit(await explorer.share());
  assert.match(await reopened.text(".lesson"), /2 of 3.*One rewrite at a time/);
});

test("every lesson plays to its last page", async (explorer) => {
  await explorer.press("Lessons");
  const titles = await explorer.page.locator("dialog .card strong").allTextContents();
  await explorer.keys("Escape");
  assert.ok(titles.length >= 8);
  for (const title of titles) {
    await openLesson(explorer, title);
    for (let hasNext = true; hasNext; ) {
      if (await button(explorer, "Check").count()) await explorer.press("Check");
      assert.equal(await explorer.settled(), "ready", title);
      hasNext = (await button(explorer, "Next page").count()) > 0;
      if (hasNext) await explorer.press("Next page");
    }
  }
});

test("a teacher's lesson opens from a file, and its HTML stays text", async (explorer) => {
  const markup = '<img src="x" onerror="alert(1)">';
  const text = `# Mine ${markup}\n\n\`\`\`mlir\n"x.op"() : () -> ()\n\`\`\`\n\n${markup}\n\n\`\`\`opscope\nselect: op("x.op")\n\`\`\`\n`;
  assert.equal(await explorer.open({ name: "mine.md", text }), "ready");
  assert.equal((await explorer.text(".lesson")).split(markup).length, 3);
  assert.equal(await explorer.page.locator(".lesson img").count(), 0);
});

test(
  "the embed snippet opens a view that steps, at a phone's width",
  async (explorer, visit) => {
    await explorer.press("More", "Embed…");
    const snippet = await explorer.page.getByRole("textbox", { name: "Embed snippet" }).inputValue();
    const embedded = await visit(snippet.match(/^<iframe src="([^"]+\?embed#v2\.[^"]+)"/)[1]);
    assert.equal(await embedded.pipeline.count(), 0);
    await embedded.press("Previous pass");
    assert.match((await embedded.lines('[data-change="erased"]'))[0], /^%again/);
    assert.equal(await overflows(embedded), false);
  },
  PHONE,
);

for (const [where, profile] of [
  ["on a wide screen", {}],
  ["on a phone", PHONE],
]) {
  test(
    `a presentation has large type and steps by arrow keys ${where}`,
    async (explorer) => {
      const typeSize = () => explorer.ir.evaluate((ir) => Number.parseFloat(getComputedStyle(ir).fontSize));
      const usual = await typeSize();
      await explorer.press("More", "Present");
      assert.ok((await typeSize()) > usual * 1.25);
      await explorer.keys("ArrowUp", "ArrowUp", "ArrowRight");
      assert.match(await explorer.text(".caption"), /%again computes the same as %scale/);
      assert.equal(await overflows(explorer), false);
      await explorer.keys("Escape");
      assert.equal(await explorer.pipeline.count(), 1);
    },
    profile,
  );
}
