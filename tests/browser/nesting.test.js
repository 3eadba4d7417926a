import assert from "node:assert/strict";
import { explorerTests } from "./support/explorer.js";

const test = explorerTests();
// Just under the limit, which the module and the function count towards.
const DEPTH = 195;

const nested = (open, inside, close, depth) => open.repeat(depth) + inside + close.repeat(depth);
const inFunction = (body) => `func.func @f(%c: i1, %n: index) {\n${body}return\n}\n`;

const REGIONS = {
  generic: ['"test.op"() ({\n', "}) : () -> ()\n"],
  known: ["scf.if %c {\n", "}\n"],
  unknown: ["test.op %n {\n", "}\n"],
};

for (const [syntax, [open, close]] of Object.entries(REGIONS)) {
  test(`the deepest attribute in the deepest ${syntax} region fits the worker's stack`, async (explorer) => {
    const innermost = `"test.use"(%n) {a = ${nested("{a = ", "1", "}", DEPTH)}, b = ${nested("tuple<", "", ">", DEPTH)}} : (index) -> ()\n`;
    assert.equal(
      await explorer.open({ name: "deep.mlir", text: inFunction(nested(open, innermost, close, DEPTH)) }),
      "ready",
    );
    assert.equal(await explorer.run("canonicalize, cse, sccp"), "ready");
  });
}

test("deeper nesting is refused by name", async (explorer) => {
  const text = inFunction(nested("scf.if %c {\n", "", "}\n", 5000));
  assert.equal(await explorer.open({ name: "deeper.mlir", text }), "error");
  assert.match(await explorer.text(".problems"), /limit of 200/);
});
