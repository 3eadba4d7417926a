import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder, serveInput, startServer } from "./support/command.js";
import { explorerTests, fixture } from "./support/explorer.js";

const test = explorerTests();
const twice = (number) =>
  `%a = arith.constant ${number} : i32\n%b = arith.constant ${number} : i32\n"test.use"(%a, %b) : (i32, i32) -> ()\n`;

test("a served file reloads when it changes, keeping the pipeline and the step", async (_, visit, t) => {
  const file = join(scratchFolder(t), "<b>model.mlir");
  writeFileSync(file, twice(1));
  const explorer = await visit(await serveInput(t, file));
  assert.match(await explorer.text(".status-file"), /^<b>model.mlir/);
  await explorer.run("cse");
  await explorer.press("Next pass");
  for (const number of [22, 333]) {
    writeFileSync(file, twice(number));
    await explorer.ir.locator("[data-change=erased]", { hasText: `%b = arith.constant ${number}` }).waitFor();
  }
  assert.equal(await explorer.pipeline.inputValue(), "cse");
});

/** Serves a file of the test's own, and opens its page. */
async function visitServed(visit, t) {
  const file = join(scratchFolder(t), "model.mlir");
  writeFileSync(file, twice(1));
  const server = await startServer(t, file);
  const explorer = await visit(server.address);
  const shows = (number) => explorer.ir.getByText(`${number}`, { exact: true }).first().waitFor();
  return { file, server, explorer, shows, says: (text) => explorer.page.getByRole("alert").getByText(text).waitFor() };
}

test("an edit of the served file is a copy, which a reload keeps and the file's changes leave alone", async (_, visit, t) => {
  const { file, explorer, shows } = await visitServed(visit, t);
  await explorer.press("Edit");
  await explorer.retype(twice(77));
  await shows(77);
  writeFileSync(file, twice(22));
  await explorer.reload();
  assert.match((await explorer.lines()).join(), /constant 77/);
  await explorer.press("Return to model.mlir");
  await shows(22);
  await explorer.travel(-1);
  assert.match((await explorer.lines()).join(), /constant 77/);
});

test("the page follows the file after Share and a reload, and through a broken save", async (_, visit, t) => {
  const { file, explorer, shows } = await visitServed(visit, t);
  await explorer.run("cse");
  await explorer.press("Next pass", "Share");
  await explorer.reload();
  writeFileSync(file, "%a = arith.constant");
  await explorer.page.locator(".problems").waitFor();
  writeFileSync(file, twice(22));
  await shows(22);
  assert.match(await explorer.text(".position"), /step 1 of 1/);
});

test(
  "the page says when the file or the server is gone, and resumes when it is back",
  async (_, visit, t) => {
    const { file, server, explorer, shows, says } = await visitServed(visit, t);
    rmSync(file);
    await says("model.mlir has been deleted");
    await explorer.reload();
    assert.match((await explorer.lines()).join(), /constant 1/);
    writeFileSync(file, twice(22));
    await shows(22);

    await server.stop();
    await says("The server has stopped");
    writeFileSync(file, twice(333));
    await startServer(t, file, { port: server.port });
    await shows(333);
    assert.equal(await explorer.page.getByRole("alert").count(), 0);
  },
  { expectedFault: /409|ERR_CONNECTION|ERR_EMPTY_RESPONSE/ },
);

test(
  "another input on the same port is not taken for the file, and a reload shows it",
  async (_, visit, t) => {
    const { server, explorer, says } = await visitServed(visit, t);
    await server.stop();
    await startServer(t, "-", { standardInput: twice(55), port: server.port });
    await says("no longer serves model.mlir");
    await explorer.reload();
    assert.match((await explorer.lines()).join(), /constant 55/);
    await explorer.travel(-1);
    assert.match((await explorer.lines()).join(), /constant 1/);
  },
  { expectedFault: /ERR_CONNECTION|ERR_EMPTY_RESPONSE/ },
);

test("a log on standard input is served", async (_, visit, t) => {
  const explorer = await visit(await serveInput(t, "-", readFileSync(fixture("area.log"))));
  await explorer.page.locator(".step-title", { hasText: "symbol-dce" }).waitFor();
  assert.match(await explorer.text(".status-file"), /^<stdin>/);
});

test("a served folder of dumps gains a step with each new dump", async (_, visit, t) => {
  const folder = scratchFolder(t);
  const dump = (name, pass, text) =>
    writeFileSync(join(folder, name), `// -----// IR Dump After ${pass} //----- //\nmodule {\n${text}}\n`);
  dump("0_sccp.mlir", "SCCP (sccp)", twice(1));
  dump("1_cse.mlir", "CSE (cse)", twice(2));
  const explorer = await visit(await serveInput(t, folder));
  dump("2_inline.mlir", "Inliner (inline)", twice(3));
  await explorer.page.locator(".step-title", { hasText: "inline" }).waitFor();
});
