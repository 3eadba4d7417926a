import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";
import { scratchFolder, startServer } from "./support/command.js";
import { explorerTests } from "./support/explorer.js";

const test = explorerTests();
const own = (name) => fileURLToPath(new URL(`../dialects/${name}`, import.meta.url));
const ORDER = { name: "order.mlir", text: readFileSync(own("brew.mlir"), "utf8") };
const VECTORS = {
  name: "vectors.mlir",
  text: `func.func @f(%v: vector<4xf32>) -> (vector<4xf32>, vector<4xf32>) {
  %a = vector.fma %v, %v, %v : vector<4xf32>
  %b = vector.fma %v, %v, %v : vector<4xf32>
  return %a, %b : vector<4xf32>, vector<4xf32>
}`,
};

function records() {
  const include = execFileSync("llvm-config-22", ["--includedir"], { encoding: "utf8" }).trim();
  return { name: "brew.json", text: execFileSync("llvm-tblgen-22", ["--dump-json", "-I", include, own("Brew.td")]) };
}

async function erasedByCse(explorer) {
  await explorer.run("cse");
  await explorer.press("Next pass");
  return (await explorer.lines("[data-change=erased]")).map((line) => line.split(" ")[0]);
}

test("a built-in dialect is fetched when a file first names it", async (explorer) => {
  const fetched = [];
  explorer.page.context().on("request", (request) => fetched.push(request.url().split("/dialects/")[1]));
  await explorer.open(VECTORS);
  assert.deepEqual(await erasedByCse(explorer), ["%b"]);
  assert.deepEqual(fetched.filter(Boolean), ["vector.txt"]);
});

test(
  "a table that cannot be fetched is a warning, and the file still opens",
  async (explorer) => {
    await explorer.page.context().route("**/dialects/vector.txt", (route) => route.fulfill({ status: 404 }));
    await explorer.open(VECTORS);
    assert.match(await explorer.text(".problems"), /the dialect 'vector' could not be loaded.*status 404/);
    assert.deepEqual(await erasedByCse(explorer), []);
  },
  { expectedFault: /404/ },
);

test("a dropped dialect teaches the open file, and stays with it through a reload, an edit and a link", async (explorer, visit) => {
  await explorer.open(ORDER);
  assert.deepEqual(await erasedByCse(explorer), []);
  await explorer.open(records());
  assert.match(await explorer.text(".notice"), /Loaded brew \(10 ops\)/);
  assert.deepEqual(await erasedByCse(explorer), ["%again", "%same"]);
  await explorer.selectOp("brew.tap");
  assert.match(await explorer.inspector.textContent(), /Draws water\./);

  await explorer.reload();
  await explorer.press("Edit");
  await explorer.retype(ORDER.text.replace("@order", "@second"));
  await explorer.ir.getByText("@second").waitFor();
  const received = await visit(await explorer.share());
  assert.deepEqual(await erasedByCse(received), ["%again", "%same"]);
});

test("a dialect that is loaded first serves the next file, and both kinds work in an HTML file", async (explorer, visit, t) => {
  await explorer.open(records());
  await explorer.open({ name: "both.mlir", text: `${ORDER.text}\n${VECTORS.text}` });
  const saved = await explorer.save(scratchFolder(t), "More", "Save as one HTML file");
  const report = await visit(pathToFileURL(saved).href);
  assert.deepEqual(await erasedByCse(report), ["%again", "%same", "%b"]);
});

test("the command serves its dialects with the page", async (_, visit, t) => {
  const server = await startServer(t, own("brew.mlir"), { flags: ["--dialect", own("Brew.td")] });
  assert.deepEqual(await erasedByCse(await visit(server.address)), ["%again", "%same"]);
});
