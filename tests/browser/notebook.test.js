// `opscope.show`, whose output a notebook puts into its own page.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { delimiter } from "node:path";
import { fileURLToPath } from "node:url";
import { explorerTests } from "./support/explorer.js";

const test = explorerTests();
const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const env = {
  ...process.env,
  PYTHONPATH: inProject("packaging/python"),
  PATH: inProject("target/debug") + delimiter + process.env.PATH,
};

const python = (code) =>
  execFileSync("python3", ["-c", `import opscope\n${code}`], {
    env,
    encoding: "utf8",
    maxBuffer: 1 << 28,
    stdio: "pipe",
  });

test(
  "a kernel's stages show in a frame, and its text stays text",
  async (explorer) => {
    const output = python(`
class Kernel:
    asm = {stage: 'module {\\n  "a.%s"() {s = "</iframe>&amp;"} : () -> ()\\n}' % stage for stage in ("ttir", "ttgir", "ptx")}
print(opscope.show(Kernel())._repr_html_())`);
    await explorer.page.goto("about:blank");
    await explorer.page.setContent(output);
    const frame = explorer.page.frameLocator("iframe");
    await frame.locator("main[data-state=ready]").waitFor();
    await frame.getByRole("button", { name: "Next pass" }).click();
    const added = await frame.locator('[data-change="added"] .code').textContent();
    assert.equal(added.trim(), '"a.ttgir"() {s = "</iframe>&amp;"} : () -> ()');
  },
  { expectedFault: /^blob:/ },
);

test("what cannot be shown is named", () => {
  assert.throws(() => python("opscope.show('modle.mlir')"), /ValueError: .*modle.mlir: cannot read it/);
  assert.throws(() => python("opscope.show('module {}', pipeline='csee')"), /ValueError: .*csee/);
  assert.throws(() => python("opscope.show(3)"), /TypeError: cannot show an object of type int/);
});
