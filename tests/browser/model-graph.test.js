import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { scratchFolder } from "./support/command.js";
import { explorerTests } from "./support/explorer.js";
import { layeredModel, residualNetwork, trainingStep } from "./support/models.js";

const anyTest = explorerTests();
const test = (name, body, profile) => anyTest(name, body, { viewport: { width: 1280, height: 800 }, ...profile });

const SAMPLES = fileURLToPath(new URL("../../../shared/samples", import.meta.url));

const node = (explorer, name) => explorer.page.locator(`[aria-label="Graph"] [data-node="${name}"]`);
const sight = async (explorer) =>
  (await explorer.page.locator(".graph").getAttribute("viewBox")).split(" ").map(Number);

async function draw(explorer, file) {
  await explorer.open(file);
  await explorer.press("Graph");
  await explorer.page.locator("[data-node]").first().waitFor();
  await explorer.settled();
}

/** The names of the nodes whose labels lie within the pane, at 9 pixels or more. */
async function legible(explorer) {
  await explorer.page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn))));
  await explorer.settled();
  return explorer.page.locator(".graph").evaluate((svg) => {
    const pane = svg.getBoundingClientRect();
    const isLegible = (node) => {
      const label = node.querySelector("text");
      const { left, right, top, bottom } = label.getBoundingClientRect();
      const pixels = Number.parseFloat(getComputedStyle(label).fontSize) * label.getScreenCTM().a;
      return pixels >= 9 && left >= pane.left && right <= pane.right && top >= pane.top && bottom <= pane.bottom;
    };
    return [...svg.querySelectorAll("[data-node]")].filter(isLegible).map((node) => node.dataset.node);
  });
}

/** The nodes that a drawn edge passes through. */
function crossedNodes(explorer) {
  return explorer.page.locator(".graph").evaluate((svg) => {
    const points = [...svg.querySelectorAll(".edge")].flatMap((edge) =>
      Array.from({ length: edge.getTotalLength() / 5 }, (_, step) => edge.getPointAtLength(step * 5)),
    );
    const isCrossed = (node) => {
      const [{ e: left, f: top }, { width, height }] = [
        node.transform.baseVal[0].matrix,
        node.querySelector("rect").getBBox(),
      ];
      return points.some(({ x, y }) => x > left && x < left + width && y > top + 1 && y < top + height - 1);
    };
    return [...svg.querySelectorAll(".node:not(.box)")].filter(isCrossed).map((node) => node.dataset.node);
  });
}

test("a residual network opens as a column of blocks, with its weights inside and shapes on its edges", async (explorer) => {
  await draw(explorer, residualNetwork(16));
  const first = ["%x0", "residual 1", "tf.Conv2D", "tf.Relu", "tf.Conv2D", "tf.AddV2", "tf.Relu", "residual 2"];
  assert.deepEqual((await legible(explorer)).slice(0, 8), first);
  const convolution = node(explorer, "tf.Conv2D").first();
  assert.deepEqual(await convolution.locator(".weight text").allTextContents(), ["ƒ(%var_first0)", "3×3×64×64 f32"]);
  assert.equal(await convolution.locator(".shapes").textContent(), "1×56×56×64 f32");
  assert.match(await node(explorer, "residual 2").textContent(), /2 of 16 alike/);

  await explorer.click(convolution.locator(".weight"));
  assert.match(await explorer.section("Value").textContent(), /%filter_first0/);
  await explorer.press("Fit the graph");
  await explorer.page.locator(".landmarks text", { hasText: "residual 16" }).waitFor();
  assert.deepEqual(await crossedNodes(explorer), []);
  const middles = await explorer.page
    .locator(".node:not(.box) > rect")
    .evaluateAll((rects) =>
      rects.map((rect) => rect.parentNode.transform.baseVal[0].matrix.e + rect.width.baseVal.value / 2),
    );
  assert.deepEqual([middles.length, new Set(middles).size], [82, 1]);

  await explorer.press("Options", "Draw weights as nodes");
  await node(explorer, "tf.ReadVariableOp").first().waitFor();
});

test("scopes and calls fold, and stay so in a link, a reload, Recent and saved files", async (explorer, visit, t) => {
  await draw(explorer, layeredModel(6));
  const layers = [0, 1, 2, 3, 4, 5].map((layer) => `layer${layer}`);
  assert.deepEqual(await legible(explorer), ["%x0", ...layers, "func.return"]);
  assert.match(await node(explorer, "layer3").textContent(), /8 ops · 4 of 6 alike/);

  await explorer.click(node(explorer, "layer0").locator("> rect"));
  await explorer.page.getByRole("button", { name: "Unfold attention" }).press("Enter");
  await explorer.press("Unfold @normalize");
  await node(explorer, "stablehlo.rsqrt").waitFor();
  assert.deepEqual(await crossedNodes(explorer), []);

  const folder = scratchFolder(t);
  const isUnfolded = (other) => node(other, "stablehlo.rsqrt").waitFor();
  const snapshot = await explorer.save(folder, "More", "Save a snapshot file");
  const html = await explorer.save(folder, "More", "Save as one HTML file");
  await explorer.reload();
  await isUnfolded(explorer);
  await explorer.open(residualNetwork(1));
  await explorer.openRecent("layers.mlir");
  await isUnfolded(explorer);
  const other = await visit(await explorer.share());
  await isUnfolded(other);
  await other.press("Options", "Fold all groups");
  await node(other, "attention").waitFor({ state: "detached" });
  await other.open(snapshot);
  await isUnfolded(other);
  await isUnfolded(await visit(pathToFileURL(html).href));
});

test("selecting in the text goes to the node from any zoom, and unfolds its groups", async (explorer) => {
  await draw(explorer, layeredModel(6));
  await explorer.press(...Array(8).fill("Zoom out"));
  assert.deepEqual(await legible(explorer), []);
  await explorer.selectOp("%active3 =");
  await node(explorer, "stablehlo.tanh").and(explorer.page.locator("[data-relation=selected]")).waitFor();
  assert.ok((await legible(explorer)).includes("stablehlo.tanh"));

  await explorer.page.locator(".graph-frame").hover();
  await explorer.page.mouse.wheel(0, 5000);
  await node(explorer, "stablehlo.tanh").waitFor({ state: "detached" });
  await explorer.click(explorer.value("%active3").first());
  assert.ok((await legible(explorer)).includes("stablehlo.tanh"));
});

test("the graph can take the whole window", async (explorer, visit) => {
  await draw(explorer, layeredModel(6));
  await explorer.press("Fill the window");
  const reopened = await visit(await explorer.keys("s").then(() => explorer.page.url()));
  for (const { page, ir } of [explorer, reopened]) {
    assert.deepEqual(await page.locator('[aria-label="Graph"]').boundingBox(), {
      x: 0,
      y: 0,
      width: 1280,
      height: 800,
    });
    assert.equal(await ir.isVisible(), false);
  }
  assert.equal((await legible(explorer)).length, 8);
  await explorer.keys("Escape");
  assert.ok(await explorer.ir.isVisible());
});

test(
  "two fingers zoom, and so does a pinch on a trackpad",
  async (explorer) => {
    await draw(explorer, residualNetwork(16));
    await legible(explorer);
    const [{ x, y }, [, , width]] = [await explorer.page.locator(".graph").boundingBox(), await sight(explorer)];
    const device = await explorer.page.context().newCDPSession(explorer.page);
    const touch = (type, spread) => {
      const touchPoints = spread ? [-spread, spread].map((by, id) => ({ x: x + 180 + by, y: y + 200, id })) : [];
      return device.send("Input.dispatchTouchEvent", { type, touchPoints });
    };
    await touch("touchStart", 40);
    for (const spread of [60, 80]) await touch("touchMove", spread);
    await touch("touchEnd");
    await legible(explorer);
    assert.ok(Math.abs(width / (await sight(explorer))[2] - 2) < 0.1);

    await explorer.page.locator(".graph-frame").hover();
    await explorer.page.keyboard.down("Control");
    await explorer.page.mouse.wheel(0, 40);
    await explorer.page.waitForFunction(
      (least) => document.querySelector(".graph").viewBox.baseVal.width > least,
      width * 0.6,
    );
  },
  { hasTouch: true },
);

test("a back edge starts at a dot, passes under nothing, and is named at its goal", async (explorer) => {
  await explorer.run("convert-scf-to-cf");
  await explorer.press("Next pass", "Graph", "Control flow");
  const row = explorer.page.locator(".node .input", { hasText: "↺ from ^bb" });
  const source = (await row.textContent()).split(" ").at(-1);
  assert.match(
    await explorer.page.locator(".edge.back").evaluate((edge) => getComputedStyle(edge).markerStart),
    /edge-root/,
  );
  assert.deepEqual(await crossedNodes(explorer), []);
  await explorer.click(row);
  await node(explorer, source).and(explorer.page.locator("[data-relation=selected]")).waitFor();
});

test("folded groups and the SVG keep tints, and the slice bar counts as the graph does", async (explorer, _, t) => {
  await draw(explorer, layeredModel(6));
  await explorer.press("View", "device");
  await explorer.page.locator('.tint-1[data-node="layer1"]').waitFor();
  const folder = scratchFolder(t);
  const svg = readFileSync(await explorer.save(folder, "Options", "Save as SVG"), "utf8");
  const strokes = [0, 1, 2].map((layer) => svg.match(`<title>layer${layer}</title><rect[^>]*stroke="(#\\w+)"`)[1]);
  assert.ok(strokes[0] === strokes[2] && strokes[0] !== strokes[1] && svg.includes(">gpu1<"));

  await explorer.click(explorer.value("%x2").first());
  await explorer.press("Backward slice");
  await explorer.page.getByText("Backward slice of %x2: 8 ops").waitFor();
  await explorer.page.locator(".graph-title", { hasText: "8 ops in the slice" }).waitFor();
});

test("5,000 ops are all laid out, but only those in sight reach the page", async (explorer) => {
  await draw(explorer, trainingStep(5000));
  assert.equal(await explorer.text(".graph-title"), "@step 5,001 ops");
  assert.ok((await legible(explorer)).length >= 4);
  const elements = () => explorer.page.locator(".graph *").count();
  assert.ok((await elements()) < 500);
  await explorer.press("Fit the graph");
  await explorer.page.locator(".graph .overview").waitFor();
  assert.ok((await elements()) < 20);

  await explorer.page.getByRole("searchbox", { name: "Search" }).fill("%v4990 =");
  const far = explorer.page.locator("[data-relation=selected] .input", { hasText: "from %v10" });
  await explorer.click(far);
  await explorer.page.locator("[data-relation=selected]", { hasText: /%v10.*\+1 far/ }).waitFor();
  assert.ok((await legible(explorer)).includes("stablehlo.tanh"));
});

test("the sample models open on legible nodes", async (explorer, _, t) => {
  if (!existsSync(SAMPLES)) return t.skip("there are no samples beside the project");
  const expected = {
    "resnet50.tf.mlir": ["tf.Conv2D"],
    "mobilenet-frozen.tf-executor.mlir.gz": ["tf.DepthwiseConv2dNative"],
    "transformer.stablehlo.mlir": ["layer0", "layer5"],
    "transformer-training.stablehlo.mlir.gz": ["stablehlo.dot_general"],
  };
  for (const [name, wanted] of Object.entries(expected)) {
    await draw(explorer, join(SAMPLES, name));
    const names = await legible(explorer);
    assert.ok(names.length >= 4 && wanted.every((node) => names.includes(node)), `${name}: ${names}`);
    assert.deepEqual(await crossedNodes(explorer), []);
  }
});
