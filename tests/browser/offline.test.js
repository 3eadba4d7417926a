import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, cpSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { scratchFolder } from "./support/command.js";
import { explorerTests } from "./support/explorer.js";
import { DIST, serveSite } from "./support/site.js";

const test = explorerTests();
const STAMP = fileURLToPath(new URL("../../www/offline/stamp.js", import.meta.url));

test(
  "a later visit picks up a new release, and then works offline",
  async (_, visit, t) => {
    const folder = scratchFolder(t);
    cpSync(DIST, folder, { recursive: true });
    const site = await serveSite(folder);
    t.after(site.close);
    const explorer = await visit(site.url);
    const { page } = explorer;
    const keptReleases = () => page.evaluate(() => caches.keys());
    const showsNewRelease = async () => {
      await page.reload();
      assert.equal(await explorer.settled(), "ready");
      assert.equal(await page.evaluate(() => globalThis.release), 2);
    };
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    const [first] = await keptReleases();

    appendFileSync(join(folder, "boot.js"), "globalThis.release = 2;\n");
    execFileSync(process.execPath, [STAMP, folder]);
    await showsNewRelease();
    for (let tries = 0; tries < 600 && (await keptReleases()).includes(first); tries++) await page.waitForTimeout(100);
    assert.equal((await keptReleases()).length, 1);

    site.close();
    await showsNewRelease();
    await explorer.press("Previous pass", "Edit");
    assert.match(await explorer.editor.textContent(), /func.func/);
    await explorer.paste("%t = tosa.abs %missing : (tensor<f32>) -> tensor<f32>\ntosa.abz");
    assert.match(await explorer.text(".problems"), /did you mean 'tosa.abs'/);
    assert.equal(await explorer.choose("Lessons", "Lowering a matmul"), "ready");
    assert.match(await explorer.text(".lesson"), /One op/);
  },
  { serviceWorkers: "allow" },
);
