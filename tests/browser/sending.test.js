import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { opscope, scratchFolder, startServer } from "./support/command.js";
import { explorerTests, fixture } from "./support/explorer.js";

const test = explorerTests();
const BASE = "https://example.org/opscope/";

/** Comment lines that no compression shortens to under 32 bytes each. */
const noise = (lines) =>
  Array.from({ length: lines }, (_, line) => `// ${createHash("sha256").update(`${line}`).digest("hex")}\n`).join("");

/** Opens a log whose first dump is padded, then steps, pins a value and shows the graph. */
async function studyLog(explorer, padding) {
  const text = readFileSync(fixture("area.log"), "utf8").replace("\n", `\n${padding}`);
  await explorer.open({ name: "area.log", text });
  await explorer.press("Next pass", "Next pass");
  await explorer.click(explorer.value("%arg1").first());
  await explorer.press("Pin", "Graph");
}

async function sight(explorer) {
  await explorer.page.locator(".graph .node").first().waitFor();
  const pins = await explorer.ir.locator("[data-pin]").allTextContents();
  assert.ok(pins.includes("%arg1"));
  return { pins, changes: await explorer.lines("[data-change]"), marks: await explorer.marks("%arg1") };
}

test("a long link offers the step alone, a snapshot and an HTML file, which all show the same", async (explorer, visit, t) => {
  const folder = scratchFolder(t);
  await studyLog(explorer, noise(400));
  const seen = await sight(explorer);

  const whole = await explorer.share();
  assert.match(await explorer.page.getByRole("alert").textContent(), /too long to paste/);
  assert.deepEqual(await sight(await visit(whole)), seen);

  await explorer.press("Link to this step alone");
  const alone = await explorer.clipboard();
  assert.ok(alone.length < 2000);
  assert.equal(explorer.page.url(), whole);
  assert.deepEqual(await sight(await visit(alone)), seen);

  const reader = await visit();
  await reader.open(await explorer.save(folder, "Share", "Snapshot file"));
  assert.deepEqual(await sight(reader), seen);

  const fromDisk = await visit(pathToFileURL(await explorer.save(folder, "Share", "HTML file")));
  assert.deepEqual(await sight(fromDisk), seen);
  assert.equal(await fromDisk.page.locator(".step-title").count(), 4);
  assert.equal(await fromDisk.choose("Lessons", "A dialect of your own"), "ready");
  assert.match(await fromDisk.text(".lesson"), /generic form/);
});

test("what Firefox could not open as a link is offered as files, and nothing is copied", async (explorer) => {
  await explorer.page.evaluate(() => navigator.clipboard.writeText("as it was"));
  // A link of 1.5 MB, which Chromium would take.
  await explorer.open({ name: "large.mlir", text: `${noise(30_000)}module {}\n` });
  assert.doesNotMatch(await explorer.share(), /#/);
  assert.match(await explorer.page.getByRole("alert").textContent(), /too large for a link.*HTML file.*Snapshot file/);
  assert.equal(await explorer.settled(), "ready");
  assert.equal(await explorer.clipboard(), "as it was");
});

test("a link to this computer is called that, until the user sets a public address", async (explorer, visit) => {
  const own = await explorer.share();
  assert.match(await explorer.page.getByRole("alert").textContent(), /only on this computer.*HTML file/);
  await explorer.press("Set a public address…");
  await explorer.page.getByRole("textbox", { name: "Address of a hosted opscope" }).fill(`${BASE}#old`);
  await explorer.press("Save and copy the link");
  await explorer.page.getByText("Link copied. It opens at example.org.").waitFor();
  assert.equal(await explorer.clipboard(), BASE + new URL(own).hash);
  assert.deepEqual(await (await visit(explorer.page.url())).sight(), await explorer.sight());

  await explorer.reload();
  await explorer.press("More", "Embed…");
  assert.ok(
    (await explorer.page.getByRole("textbox", { name: "Embed snippet" }).inputValue()).includes(`${BASE}?embed#`),
  );
});

test("from the command and from an HTML file, a link leads to --base, or else says that it is local", async (_, visit, t) => {
  const output = join(scratchFolder(t), "report.html");
  for (const [flags, notice] of [
    [[], "only on this computer"],
    [["--base", BASE], "Link copied. It opens at example.org."],
  ]) {
    opscope("html", fixture("loop.mlir"), "-o", output, ...flags);
    const server = await startServer(t, fixture("loop.mlir"), { flags });
    for (const address of [server.address, pathToFileURL(output)]) {
      const explorer = await visit(address);
      await explorer.share();
      await explorer.page.getByText(notice).waitFor();
      assert.equal((await explorer.clipboard()).startsWith(BASE), flags.length > 0);
    }
  }
});

test(
  "the copy starts within the click, as Safari needs",
  async (explorer) => {
    const link = await explorer.share();
    await explorer.page.getByText("The copied link").waitFor();
    assert.equal(await explorer.clipboard(), link);
  },
  {
    initScript: () => {
      if (!isSecureContext) return;
      const write = navigator.clipboard.write.bind(navigator.clipboard);
      const refuse = () => Promise.reject(new DOMException("not within a gesture", "NotAllowedError"));
      navigator.clipboard.write = (items) => (window.event?.type === "click" ? write(items) : refuse());
    },
  },
);

test(
  "without a clipboard the link is shown to copy by hand",
  async (explorer, visit) => {
    await explorer.press("More", "Copy a link to this step alone");
    const link = await explorer.page.getByRole("textbox", { name: "Link" }).inputValue();
    assert.doesNotMatch(await explorer.page.getByRole("alert").textContent(), /copied/);
    assert.deepEqual(await (await visit(link)).lines("[data-change]"), await explorer.lines("[data-change]"));
  },
  { initScript: () => Object.defineProperty(navigator, "clipboard", { value: undefined }) },
);

test("a reload of an HTML file keeps the place, unless the file has been written again", async (_, visit, t) => {
  const output = join(scratchFolder(t), "report.html");
  opscope("html", fixture("area.log"), "-o", output);
  const explorer = await visit(pathToFileURL(output));
  await explorer.press("Next pass");
  const sight = await explorer.sight();
  await explorer.reload();
  assert.deepEqual(await explorer.sight(), sight);
  opscope("html", fixture("loop.mlir"), "-o", output);
  await explorer.reload();
  assert.match(await explorer.text(".status-file"), /^loop.mlir/);
});

test("opscope html writes a whole explorer, in which markup stays text", async (_, visit, t) => {
  const folder = scratchFolder(t);
  const [input, output] = [join(folder, '"><img src=x>.mlir'), join(folder, "report.html")];
  const markup = "</script><img src=x><!--";
  writeFileSync(input, `%a = arith.constant 1 : i32\n"test.note"() {text = "${markup}"} : () -> ()\n`);
  opscope("html", input, "--pass-pipeline=cse", "-o", output);

  const explorer = await visit(pathToFileURL(output));
  const policy = await explorer.page.locator("meta[http-equiv]").first().getAttribute("content");
  assert.doesNotMatch(policy, /unsafe-inline|'unsafe-eval|http|\*/);
  assert.ok((await explorer.lines()).join().includes(markup));
  assert.equal(await explorer.page.locator("img").count(), 0);
  assert.equal(await explorer.page.title(), '"><img src=x>.mlir · opscope');
  await explorer.press("Next pass", "Edit");
  assert.deepEqual(await explorer.lines("[data-change=erased]"), ["%a = arith.constant 1 : i32"]);
  assert.match(await explorer.editor.textContent(), /test.note/);

  const again = await visit(pathToFileURL(await explorer.save(folder, "More", "Save as one HTML file")));
  assert.deepEqual(await again.lines("[data-change=erased]"), ["%a = arith.constant 1 : i32"]);
});
