import assert from "node:assert/strict";
import { explorerTests } from "./support/explorer.js";

const test = explorerTests();

const alias = (explorer, name) => explorer.ir.locator("[data-token]").getByText(name, { exact: true });

test("an alias shows its definition and uses, on hover and on click", async (explorer) => {
  await explorer.choose("Examples", "Triton's layouts");
  await alias(explorer, "#rhs").last().hover();
  await explorer.page.getByText("used by 4 ops").waitFor();
  await explorer.page.locator("code", { hasText: "#ttg.dot_op<{opIdx = 1, parent = #mma" }).waitFor();
  await explorer.click(alias(explorer, "#rhs").last());
  const marks = await alias(explorer, "#rhs").evaluateAll((tokens) => tokens.map((token) => token.dataset.mark));
  assert.deepEqual(marks, ["definition", "use", "use", "use", "use"]);
  await explorer.click(explorer.section("Alias").getByRole("button", { name: "#mma" }));
  assert.match(await explorer.section("Uses").textContent(), /in #lhsin #rhs/);
  await explorer.reload();
  assert.match(await explorer.section("Layout").textContent(), /nvidia_mma.*4 warps × 32 lanes × 4 registers/);
  assert.match(await explorer.section("Alias").textContent(), /#mma/);
});

test("a convert_layout shows both sides, and one element on each", async (explorer) => {
  await explorer.choose("Examples", "Triton's layouts");
  await explorer.selectOp("%out =");
  assert.match(await explorer.section("Conversion").textContent(), /across warps/);
  const [from, to] = ["From layout", "To layout"].map((title) => explorer.section(title));
  await explorer.click(
    from
      .getByRole("img", { name: "Lanes" })
      .locator(".cell")
      .nth(9 * 16 + 11),
  );
  assert.match(await from.textContent(), /\[9, 11\] is in warp 1; lane 5; register 3\./);
  assert.match(await to.textContent(), /\[9, 11\] is in warp 1; lane 6; register 3\./);
  await to.getByRole("slider", { name: "dim 0" }).focus();
  await explorer.keys("End");
  assert.match(await from.textContent(), /\[31, 11\] is in warp 3; lane 29; register 3\./);
});

test("a transpose of a square is no conversion", async (explorer) => {
  const square = (order) =>
    `tensor<32x32xf32, #ttg.blocked<{sizePerThread = [1, 1], threadsPerWarp = [4, 8], warpsPerCTA = [2, 2], order = [${order}]}>>`;
  await explorer.paste(`%0 = "a.b"() : () -> ${square("1, 0")}
    %1 = "tt.trans"(%0) {order = array<i32: 1, 0>} : (${square("1, 0")}) -> ${square("0, 1")}`);
  await explorer.selectOp("%1 =");
  assert.deepEqual([await explorer.section("Layout").count(), await explorer.section("Conversion").count()], [1, 0]);
});

test("a swizzled buffer shows where its runs lie, and an unknown layout says so", async (explorer) => {
  await explorer.choose("Examples", "Triton's layouts");
  await explorer.click(explorer.value("%buffer").first());
  const places = await explorer.section("Layout").locator(".cell-text").allTextContents();
  assert.deepEqual([places.slice(8, 16).join(""), places.slice(16, 24).join("")], ["10325476", "23016745"]);
  await explorer.paste('%0 = "a.b"() : () -> tensor<32x32xf32, #ttg.amd_mfma<{version = 3}>>');
  await explorer.click(explorer.value("%0"));
  assert.match(await explorer.section("Layout").textContent(), /not drawn.*#ttg.amd_mfma/);
});

test("affine maps show the elements that an iteration touches", async (explorer) => {
  await explorer.paste(`func.func @f(%in: tensor<9xf32>, %w: tensor<3xf32>, %out: tensor<4xf32>) {
    %0 = linalg.generic {indexing_maps = [affine_map<(i, k) -> (2 * i + k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>],
        iterator_types = ["parallel", "reduction"]} ins(%in, %w : tensor<9xf32>, tensor<3xf32>) outs(%out : tensor<4xf32>) {
    ^bb0(%a: f32, %b: f32, %c: f32):
      linalg.yield %a : f32
    } -> tensor<4xf32>
    return
  }`);
  await explorer.selectOp("linalg.generic");
  const touched = explorer.section("Elements touched");
  await explorer.click(touched.getByRole("img", { name: "%out" }).locator(".cell").nth(2));
  const cells = touched.getByRole("img", { name: "%in" }).locator(".cell");
  const marks = await cells.evaluateAll((cells) => cells.map((cell) => cell.dataset.mark?.[0] ?? ".").join(""));
  assert.equal(marks, "....srr..");
});
