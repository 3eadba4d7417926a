import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gunzipSync, inflateSync } from "node:zlib";
import { opscope, scratchFolder, startServer } from "./support/command.js";
import { explorerTests } from "./support/explorer.js";

const test = explorerTests();

const PYTHON = "def f(x):\n    y = g(x)  # <b>secret</b>\n    return g(y)\n\ndef g(x):\n    return x * x\n";
const at = (line) => `"/ci/net/m.py":${line}:4`;
const multiply = (name, caller) =>
  `  %${name} = arith.muli %x, %x : i32 loc("jit(f)/${name}/mul"(callsite("g"(${at(6)}) at "f"(${at(caller)}))))\n`;
const module = (body) => `func.func @main(%x: i32) -> i32 {\n${body}  return %x : i32\n}\n`;
const IR = module(multiply("first", 2) + multiply("second", 3));

const line = (explorer, number) => explorer.page.locator(`[data-source-line="${number}"]`);
const marked = async (explorer) =>
  (await explorer.lines(":not(.old)[data-relation=related]")).map((text) => text.split(" ")[0]);
const hasSource = (explorer, text = "secret") => line(explorer, 2).filter({ hasText: text }).waitFor();

async function drop(explorer, ...files) {
  await explorer.page.evaluate((files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, files);
  await explorer.settled();
}

async function openWithSource(explorer, text = IR, name = "model.mlir") {
  await explorer.open({ name, text });
  await drop(explorer, ["m.py", `\ufeff${PYTHON.replaceAll("\n", "\r\n")}`]);
  await hasSource(explorer);
}

test("a dropped source file joins the open document; a line marks its ops, and an op its lines", async (explorer) => {
  await openWithSource(explorer);
  assert.match(await explorer.text(".status-file"), /^model.mlir/);
  assert.equal(await line(explorer, 2).textContent(), "    y = g(x)  # <b>secret</b>");
  await explorer.click(line(explorer, 6));
  assert.deepEqual(await marked(explorer), ["%first", "%second"]);
  await line(explorer, 3).focus();
  await explorer.keys("Enter");
  assert.deepEqual(await marked(explorer), ["%second"]);

  await explorer.selectOp("%first");
  const relations = [2, 3, 6].map((number) => line(explorer, number).getAttribute("data-relation"));
  assert.deepEqual(await Promise.all(relations), ["related", null, "selected"]);
  const stack = explorer.section("Location").locator(".link");
  assert.deepEqual(await stack.allTextContents(), ["first", "m.py:6", "m.py:2"]);
  await explorer.click(stack.first());
  assert.match(await explorer.section("Query").textContent(), /1 op/);
});

test("a picked line marks its ops at each step of a log", async (explorer) => {
  const dump = (pass, body) => `// -----// IR Dump After ${pass} //----- //\n${module(body)}\n`;
  const lowered = `  %low = "x.mul"(%x) : (i32) -> i32 loc(${at(2)})\n  %other = "x.mul"(%x) : (i32) -> i32 loc(${at(3)})\n`;
  await openWithSource(explorer, dump("A (a)", multiply("first", 2)) + dump("B (b)", lowered), "passes.log");
  await explorer.click(line(explorer, 2));
  assert.deepEqual(await marked(explorer), ["%first"]);
  await explorer.press("Next pass");
  assert.deepEqual(await marked(explorer), ["%low"]);
  await explorer.reload();
  assert.deepEqual(await marked(explorer), ["%low"]);
});

test("a file that no location names is refused, and one that comes with its IR is added", async (explorer) => {
  await explorer.open({ name: "model.mlir", text: IR });
  await drop(explorer, ["other.py", "x = 1"]);
  await explorer.page.getByText("other.py was not added as source").waitFor();
  assert.match(await explorer.text(".status-file"), /^model.mlir/);
  await drop(explorer, ["m.py", PYTHON], ["second.mlir", IR]);
  await hasSource(explorer);
  assert.match(await explorer.text(".status-file"), /^second.mlir/);
  await drop(explorer, ["dump.ir", IR]);
  assert.match(await explorer.text(".status-file"), /^dump.ir/);
});

test("of a chosen folder, only the named files are added", async (explorer, _, t) => {
  const folder = join(scratchFolder(t), "project");
  mkdirSync(join(folder, "net"), { recursive: true });
  for (const [name, text] of Object.entries({ "net/m.py": PYTHON, "m.py": "wrong", "notes.txt": "no log" })) {
    writeFileSync(join(folder, name), text);
  }
  await explorer.open({ name: "model.mlir", text: IR });
  const chooser = explorer.page.waitForEvent("filechooser");
  await explorer.press("More", "Open a folder of dumps…");
  await (await chooser).setFiles(folder);
  await hasSource(explorer);
  assert.deepEqual(await explorer.page.getByLabel("Source file").locator("option").allTextContents(), ["/ci/net/m.py"]);
});

test("source stays with its document through a reload, Recent and an edit", async (explorer) => {
  await openWithSource(explorer);
  await explorer.reload();
  await hasSource(explorer);
  await explorer.paste('"a.b"() : () -> ()');
  await explorer.openRecent("model.mlir");
  await hasSource(explorer);
  await explorer.press("Edit");
  await explorer.retype(module(multiply("edited", 2)));
  await explorer.value("%edited").waitFor();
  await explorer.reload();
  await explorer.click(line(explorer, 2));
  assert.deepEqual(await marked(explorer), ["%edited"]);
});

test("an op with no line of its own takes its caller's", async (explorer) => {
  await explorer.choose("Examples", "A JAX model");
  await hasSource(explorer, "");
  await explorer.selectOp("stablehlo.maximum");
  assert.match(await explorer.section("Location").textContent(), /caller's stack.*attention.py:16 mlp/);
});

test("links and files hold the source only when that is asked for", async (explorer, visit, t) => {
  const folder = scratchFolder(t);
  await openWithSource(explorer);
  const sent = async () => {
    const link = await explorer.share();
    const snapshot = readFileSync(await explorer.save(folder, "More", "Save a snapshot file"));
    const texts = [inflateSync(Buffer.from(link.split("#v2.")[1], "base64url")), gunzipSync(snapshot)];
    return { link, holds: texts.map((text) => text.includes("secret")) };
  };
  assert.deepEqual((await sent()).holds, [false, false]);
  const include = explorer.page.getByLabel("Include when sharing");
  await explorer.click(include);
  const { link, holds } = await sent();
  assert.deepEqual(holds, [true, true]);
  await hasSource(await visit(link));
  await hasSource(await visit(pathToFileURL(await explorer.save(folder, "More", "Save as one HTML file")).href));

  await drop(explorer, ["m.py", PYTHON.replace("secret", "newer")]);
  await hasSource(explorer, "newer");
  await explorer.settled();
  assert.equal(await include.isChecked(), false);
});

test("source added to a link outlasts a reload, which reads the link again", async (explorer, visit) => {
  await explorer.open({ name: "model.mlir", text: IR });
  const reader = await visit(await explorer.share());
  await drop(reader, ["m.py", PYTHON]);
  await hasSource(reader);
  await reader.settled();
  await reader.reload();
  await hasSource(reader);
});

test("--source serves and embeds the named files under its folder", async (_, visit, t) => {
  const folder = scratchFolder(t);
  const [file, html] = ["model.mlir", "out.html"].map((name) => join(folder, name));
  writeFileSync(file, IR);
  writeFileSync(join(folder, "m.py"), PYTHON);
  writeFileSync(join(folder, "unnamed.py"), "private");
  const { address } = await startServer(t, file, { flags: ["--source", folder] });
  const served = await (await fetch(`${address}sources`)).json();
  assert.deepEqual(served, [{ name: "/ci/net/m.py", text: PYTHON }]);
  const explorer = await visit(address);
  await hasSource(explorer);
  opscope("html", file, "--source", folder, "-o", html);
  await hasSource(await visit(pathToFileURL(html).href));

  writeFileSync(join(folder, "m.py"), PYTHON.replace("secret", "newer"));
  writeFileSync(file, `${IR}\n`);
  await hasSource(explorer, "newer");
});
