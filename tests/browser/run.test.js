// Run: values beside the ops, the stepper, and where the arguments travel.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { opscope, scratchFolder } from "./support/command.js";
import { explorerTests } from "./support/explorer.js";

const test = explorerTests();

const SERIES = `func.func @series(%n: index, %x: f32) -> (f32, f16, i64) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %seed = arith.constant 6364136223846793005 : i64
  %y, %h = scf.for %i = %c0 to %n step %c1 iter_args(%a = %x, %b = %seed) -> (f32, i64) {
    %wave = math.sin %a : f32
    %root = math.sqrt %a : f32
    %grown = math.exp %wave : f32
    %next = arith.mulf %grown, %root : f32
    %mixed = arith.muli %b, %seed : i64
    scf.yield %next, %mixed : f32, i64
  }
  %half = arith.truncf %y : f32 to f16
  return %y, %half, %h : f32, f16, i64
}
func.func private @unused() {
  return
}
`;

const panel = (explorer) => explorer.page.getByRole("region", { name: "Tools" });
const argument = (explorer, name) => explorer.page.getByRole("textbox", { name: `Argument ${name}` });
const beside = (explorer, line) => explorer.ir.locator(`[data-line="${line}"] .computed > span`).allTextContents();
const section = (explorer, title) => panel(explorer).locator(".section", { hasText: title });
const results = (explorer) => section(explorer, "Results").locator("p").allTextContents();
const currentLine = (explorer) => explorer.ir.locator("[data-run=current]").getAttribute("data-line");

async function setUp(explorer, text, values) {
  await explorer.open({ name: "input.mlir", text });
  await explorer.press("Tools", "Run");
  for (const [name, value] of Object.entries(values)) await argument(explorer, name).fill(value);
  await explorer.settled();
}

test("the page computes the digits that the command does, and steps through them", async (explorer, _, t) => {
  const path = join(scratchFolder(t), "series.mlir");
  writeFileSync(path, SERIES);
  await setUp(explorer, SERIES, { "%n": "50" });
  await explorer.press("Run the function");
  assert.deepEqual(await results(explorer), opscope("run", path, "--arg=50", "--seed=0").trimEnd().split("\n"));
  await argument(explorer, "%x").fill("0.3");
  await explorer.settled();
  assert.deepEqual(await results(explorer), opscope("run", path, "--arg=50", "--arg=0.3").trimEnd().split("\n"));
  assert.deepEqual(await explorer.lines("[data-run=never]"), ["func.func private @unused() {", "return", "}"]);

  await explorer.press("Start of the run");
  await explorer.keys("j", "j", "j", "j", "J", "J", "K");
  assert.equal(await currentLine(explorer), "5");
  assert.equal((await beside(explorer, 5))[0], "%i = 1");
  assert.match(await section(explorer, "Call stack").textContent(), /round 2/);

  await argument(explorer, "%x").fill("-1");
  await explorer.press("First NaN");
  assert.equal(await currentLine(explorer), "7");
});

test("arguments survive a reload, Recent, a link, a snapshot and an HTML file", async (explorer, visit, t) => {
  await setUp(explorer, SERIES, { "%n": "3", "%x": "0.5" });
  await explorer.press("Run the function");
  const wanted = await results(explorer);
  const check = async (other) => {
    assert.equal(await argument(other, "%x").inputValue(), "0.5");
    assert.deepEqual(await results(other), wanted);
  };
  await explorer.reload();
  await check(explorer);
  await explorer.paste("module {}");
  await explorer.openRecent("input.mlir");
  await check(explorer);
  await check(await visit(await explorer.share()));

  const [folder, other] = [scratchFolder(t), await visit()];
  await other.open(await explorer.save(folder, "More", "Save a snapshot file"));
  await check(other);
  const page = await (await explorer.page.context().browser().newContext()).newPage();
  t.after(() => page.context().close());
  await page.goto(pathToFileURL(await explorer.save(folder, "More", "Save as one HTML file")).href);
  const exported = new explorer.constructor(page);
  await exported.settled();
  await check(exported);
});

test("an argument is read from a .npy file, and drawn as a heat map", async (explorer) => {
  await setUp(explorer, "func.func @main(%image: tensor<100x100xf32>) {\n  return\n}", {});
  const header = "{'descr': '<f4', 'fortran_order': False, 'shape': (100, 100), }\n";
  const data = Float32Array.from({ length: 10_000 }, (_, index) => (index === 7 ? Number.NaN : index - 10));
  const start = Buffer.from(`\x93NUMPY\x01\x00${String.fromCharCode(header.length)}\x00${header}`, "latin1");
  const chooser = explorer.page.waitForEvent("filechooser");
  await explorer.press("Read %image from a .npy file");
  const buffer = Buffer.concat([start, Buffer.from(data.buffer)]);
  await (await chooser).setFiles({ name: "image.npy", mimeType: "application/octet-stream", buffer });
  await panel(explorer).locator(".run-data").waitFor();
  await explorer.press("Run the function");
  await explorer.reload();
  assert.deepEqual(await beside(explorer, 1), ["%image = 1 NaN, -10 to 9989"]);
  await explorer.click(explorer.value("%image"));
  assert.equal(await explorer.section("Computed").locator(".heat-nan").getAttribute("d"), "M5 0h1v1h-1z");
});

test("an endless run is cancelled, and neither the new worker nor a link starts it again", async (explorer, visit) => {
  await setUp(explorer, "func.func @main() {\n  cf.br ^again\n^again:\n  cf.br ^again\n}", {});
  await explorer.page.getByRole("button", { name: "Run the function" }).click();
  await section(explorer, "A long run").waitFor();
  await explorer.page.getByText(/Running @main: \d+ million/).waitFor();
  await explorer.press("Cancel");
  assert.equal(await section(explorer, "A long run").count(), 1);
  assert.equal(await section(await visit(await explorer.share()), "A long run").count(), 1);
});

test("the timeline says which step changes the result", async (explorer) => {
  const dump = (pass, op) =>
    `// -----// IR Dump After P (${pass}) //----- //\nmodule {\n  func.func @f(%a: i32) -> i32 {\n    %r = ${op} %a, %a : i32\n    return %r : i32\n  }\n}\n\n`;
  await setUp(explorer, dump("first", "arith.andi") + dump("fine", "arith.ori") + dump("wrong", "arith.xori"), {});
  await explorer.click(explorer.page.getByRole("checkbox", { name: "Compare the steps" }));
  await explorer.page.locator(".step-result").nth(2).waitFor();
  assert.deepEqual(await explorer.page.locator(".step-result").allTextContents(), ["reference", "same", "differs"]);
  await explorer.click(section(explorer, "Same result?").getByRole("button", { name: "wrong" }));
  await explorer.press("Run on these arguments");
  assert.deepEqual(await results(explorer), ["0 : i32"]);
  assert.match(await argument(explorer, "%a").inputValue(), / : i32$/);
});
