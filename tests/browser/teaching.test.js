import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { extname } from "node:path";
import { scratchFolder } from "./support/command.js";
import { explorerTests, fixture } from "./support/explorer.js";
import { draftEditor, draftText, mouse, writeDraft } from "./support/reader.js";

const test = explorerTests();
const PHONE = { viewport: { width: 390, height: 760 } };

const LESSON = `# Twins

## First

3. one
   - nested

| a | b |
| - | -: |
| 1 | 2 |

~~~mlir
%a = arith.constant 1 : i32
%b = arith.constant 1 : i32
"x.use"(%a, %b) : (i32, i32) -> ()
~~~

## Second

~~~opscope
pipeline: cse
ask: Which goes?
answer: erased
~~~
`;

/** The pairs of the bars' controls that lie over each other. */
const overlapping = (explorer) =>
  explorer.page.evaluate(() => {
    const bars = ":is(.header, .transport, .ir-toolbar, .pane-head, .lesson-foot)";
    const boxes = [...document.querySelectorAll(`${bars} :is(button, input):not(.file-input, .enclosing *)`)].map(
      (control) => ({ name: control.ariaLabel ?? control.textContent, box: control.getBoundingClientRect() }),
    );
    const overlap = ({ box: a }, { box: b }) =>
      Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2 &&
      Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;
    return boxes.flatMap((a, index) =>
      boxes
        .slice(0, index)
        .filter((b) => overlap(a, b))
        .map((b) => [a.name, b.name]),
    );
  });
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

test("a lesson that is shared after Check opens with its question, and a reload keeps the verdict", async (explorer, visit) => {
  await openLesson(explorer, "Side effects");
  await explorer.selectOp("%product =");
  await explorer.press("Next pass");
  assert.match(await explorer.text(".quiz"), /Picking is paused/);
  await explorer.press("Back to the question", "Check");
  const student = await visit(await explorer.share());
  assert.deepEqual(await student.lines("[data-change]"), []);
  assert.equal(await mouse.answer(student, { picks: ["%product =", "%more ="] }), "All right.");
  await explorer.reload();
  assert.match(await explorer.text(".quiz"), /Not quite.*%product right.*%more missed/);
});

test("an author types a lesson, is told its mistakes, mends them, shares it and saves it", async (explorer, visit, t) => {
  const write = async (text) => {
    await explorer.retype(text);
    await explorer.editor.blur();
    await explorer.settled();
  };
  await explorer.press("Edit");
  await write(LESSON.replace("cse", "csee"));
  assert.match(await explorer.text(".problems"), /did you mean 'cse'/);
  assert.equal(await explorer.pipeline.inputValue(), "");
  assert.equal(await explorer.page.locator(".lesson ol[start='3'] > li > ul > li").count(), 1);
  assert.equal(await explorer.text(".lesson td.right"), "2");
  await explorer.press("Next page");
  await write(LESSON);
  assert.equal(await explorer.pipeline.inputValue(), "cse");
  assert.equal(await mouse.answer(await visit(await explorer.share()), { picks: ["%b ="] }), "All right.");
  const saved = await explorer.save(scratchFolder(t), "More", "Save the lesson as .md");
  assert.deepEqual([extname(saved), readFileSync(saved, "utf8")], [".md", LESSON]);
});

test("a typed answer and the page outlast turning, reloading and opening the lesson again", async (explorer, visit) => {
  await openLesson(explorer, "Side effects");
  await explorer.press("Next page", "Next page");
  const given = await draftText(explorer);
  await writeDraft(explorer, `// mine\n${given}`);
  await explorer.press("Previous page", "Next page");
  await draftEditor(explorer).press("ControlOrMeta+Home");
  await explorer.page.keyboard.insertText("// just now\n");
  await explorer.reload();
  const mine = `// just now\n// mine\n${given}`;
  assert.equal(await draftText(explorer), mine);
  const tab = await explorer.newTab();
  await openLesson(tab, "Side effects");
  assert.equal(await draftText(tab), mine);
  const other = await visit(await tab.share());
  assert.equal(await draftText(other), given);
  assert.match(await other.text(".quiz details"), /was sent.*just now/);
});

test("typed patterns and values outlast turning and reloading, and make no copy of the lesson", async (explorer) => {
  const box = explorer.page.getByRole("textbox", { name: "Your answer" });
  await openLesson(explorer, "A wrong pattern");
  await box.fill("-3");
  await explorer.press("Next page", "Next page", "Next page");
  await draftEditor(explorer, ".patterns").press("ControlOrMeta+a");
  await explorer.page.keyboard.insertText("// mine");
  await explorer.reload();
  await explorer.press("Previous page");
  assert.match(await draftText(explorer, ".patterns"), /Halve/);
  await explorer.press("Previous page", "Previous page");
  await box.press("Enter");
  await explorer.settled();
  assert.equal(await explorer.text(".verdict"), "All right.");
  await explorer.press("Next page", "Next page", "Next page");
  assert.equal(await draftText(explorer, ".patterns"), "// mine");
  assert.doesNotMatch((await explorer.recentNames()).join(), /edited/);
});

test("a clicker goes through a lesson; presenting has the saved theme, and ends for good", async (explorer) => {
  await explorer.press("Switch between light and dark");
  await openLesson(explorer, "Values and");
  const room = await explorer.newTab((await explorer.share()).replace("#", "?present#"));
  assert.equal(await room.page.locator("html").getAttribute("data-theme"), "dark");
  await room.keys("PageDown", "PageDown");
  assert.match(await room.text(".lesson"), /2 of 3.*The answer is:.*%half/);
  await room.keys("ArrowRight", "ArrowRight", "ArrowRight", "PageUp");
  assert.match(await room.text(".lesson"), /2 of 3/);
  await room.press("Stop presenting");
  await room.reload();
  assert.equal(await room.pipeline.count(), 1);
});

test("Open in opscope keeps the file and the step, even of a file too large for a link", async (explorer, visit) => {
  const small = readFileSync(fixture("area.log"), "utf8");
  for (const body of [small, small.replace("\n", `\n${"// padding\n".repeat(100_000)}`)]) {
    await explorer.page.context().route("**/area.log", (route) => route.fulfill({ body }));
    const embed = await explorer.newTab(new URL("?embed&src=area.log", explorer.page.url()).href);
    await embed.press("Next pass", "Next pass");
    const address = await embed.page.getByRole("link", { name: "Open in opscope" }).getAttribute("href");
    const whole = await (body === small ? visit(address) : explorer.newTab(address));
    assert.match(await whole.text(".status-file"), /area.log/);
    assert.equal(await whole.text(".position"), await embed.text(".position"));
  }
});

test("an embedded lesson keeps its IR in sight, and no two controls overlap", async (explorer) => {
  const { page } = explorer;
  await openLesson(explorer, "Regions");
  const link = await explorer.share();
  await explorer.keys("Escape");
  await explorer.reload();
  for (const [width, height] of [
    [1280, 800],
    [844, 390],
    [667, 375],
  ]) {
    await page.setViewportSize({ width, height });
    assert.deepEqual(await overlapping(explorer), [], `${width}×${height}`);
  }
  await page.goto(link.replace("#", "?embed#"));
  for (const [width, height] of [
    [720, 520],
    [844, 390],
    [390, 520],
  ]) {
    await page.setViewportSize({ width, height });
    await explorer.settled();
    const op = explorer.ir.locator("[data-line]", { hasText: "%costly =" }).locator(".s-op");
    await explorer.click(op);
    const isOnTop = (op) => {
      const { left, top } = op.getBoundingClientRect();
      return document.elementFromPoint(left + 4, top + 4) === op;
    };
    assert.ok(await op.evaluate(isOnTop), `${width}×${height}`);
    assert.ok((await explorer.ir.boundingBox()).height > 100, `${width}×${height}`);
    assert.deepEqual(await overlapping(explorer), [], `${width}×${height}`);
    await explorer.press("Close the inspector");
    assert.equal(await explorer.inspector.count(), 0);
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
