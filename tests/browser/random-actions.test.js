// Takes random actions in two tabs, and checks that no text is lost and that the history shows what it showed.
// OPSCOPE_SEEDS=5,6,7 tries other seeds.
//
// Each text that is opened, pasted or typed has an op with a name of its own, and an edit only adds one. So in the end
// every such name must be in some document of the list.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { explorerTests } from "./support/explorer.js";

const test = explorerTests();
const SEEDS = (process.env.OPSCOPE_SEEDS ?? "1,2,3").split(",").map(Number);
const ACTIONS_PER_SEED = 45;
const PIPELINES = ["cse", "sccp, cse", "symbol-dce", "canonicalize"];

/** The generator of Park and Miller. Gives a function that picks one of a list. */
function picker(seed) {
  let state = (seed * 7919) % 2147483647;
  return (choices) => {
    state = (state * 48271) % 2147483647;
    return choices[Math.floor((state / 2147483647) * choices.length)];
  };
}

const entryOf = (tab) => tab.page.evaluate(() => navigation.currentEntry.key);

class User {
  constructor(explorer, seed) {
    this.tabs = [explorer];
    this.tab = explorer;
    this.pick = picker(seed);
    this.marks = [];
    /** By entry of the history, what it showed last. An edit may change any document, so it clears this. */
    this.sights = new Map();
    /** Those that may show a text which the other tab has changed since. */
    this.staleTabs = new Set();
  }

  markedOp() {
    this.marks.push(`test.mark_${this.marks.length}_`);
    return `"${this.marks.at(-1)}"() : () -> ()\n`;
  }

  async travel(delta) {
    if (!(await this.tab.page.evaluate((delta) => (delta < 0 ? navigation.canGoBack : navigation.canGoForward), delta)))
      return;
    await this.tab.travel(delta);
    await this.assertAsLeft();
  }

  /** After the tab has loaded its document again. */
  async assertAsLeft() {
    this.staleTabs.delete(this.tab);
    const left = this.sights.get(await entryOf(this.tab));
    if (left) assert.deepEqual(await this.tab.sight(), left);
  }

  async type() {
    this.sights.clear();
    for (const tab of this.tabs) if (tab !== this.tab) this.staleTabs.add(tab);
    if (!(await this.tab.editor.count())) await this.tab.press("Edit");
    await this.tab.editor.press("ControlOrMeta+End");
    await this.tab.page.keyboard.insertText(this.markedOp());
  }

  actions = {
    open: () => this.tab.open({ name: "model.mlir", text: this.markedOp() }),
    openLog: () => {
      const dump = (pass) =>
        `// -----// IR Dump After ${pass} (${pass}) //----- //\nmodule {\n  ${this.markedOp()}}\n\n`;
      return this.tab.open({ name: "passes.log", text: dump("first") + dump("second") });
    },
    example: () => this.tab.choose("Examples", "sccp"),
    paste: () => this.tab.paste(this.markedOp()),
    edit: async () => {
      await this.type();
      await this.tab.editor.blur();
    },
    // These leave the editor no pause.
    editAndReload: () => this.type().then(() => this.tab.reload()),
    editAndPaste: () => this.type().then(this.actions.paste),
    editAndBack: () =>
      this.type()
        .then(this.actions.back)
        .then(() => this.tab.page.evaluate(() => document.activeElement.blur())),
    run: () => this.tab.run(this.pick(PIPELINES)),
    step: () => this.tab.ir.press("]"),
    fork: () => this.tab.press("More", "Fork from this step"),
    share: () => this.tab.share(),
    reload: () => this.tab.reload().then(() => this.assertAsLeft()),
    back: () => this.travel(-1),
    forward: () => this.travel(1),
    recent: async () =>
      this.tab.click(this.pick((await (await this.tab.recent()).all()).slice(0, 3)).locator(".document-open")),
    otherTab: async () => {
      if (this.tabs.length === 1) this.tabs.push(await this.tab.newTab());
      this.tab = this.tabs.find((tab) => tab !== this.tab);
      await this.tab.page.bringToFront();
    },
  };
}

/** The text of every document, as the list saves it. */
async function savedTexts(explorer) {
  const texts = [];
  for (const row of await (await explorer.recent()).all()) {
    const download = explorer.page.waitForEvent("download");
    await row.getByRole("button", { name: "Save as a file" }).click();
    texts.push(readFileSync(await (await download).path(), "utf8"));
    // Chromium drops downloads that come faster than ten a second.
    await explorer.page.waitForTimeout(120);
  }
  return texts;
}

for (const seed of SEEDS) {
  test(`random actions lose no text, with seed ${seed}`, async (explorer, _, t) => {
    const user = new User(explorer, seed);
    const taken = [];
    t.after(() => t.diagnostic(taken.join(" ")));
    while (taken.length < ACTIONS_PER_SEED) {
      taken.push(user.pick(Object.keys(user.actions)));
      await user.actions[taken.at(-1)]();
      await user.tab.settled();
      if (!user.staleTabs.has(user.tab)) user.sights.set(await entryOf(user.tab), await user.tab.sight());
    }
    const later = await explorer.newTab();
    for (const tab of user.tabs) await tab.page.close();
    const kept = (await savedTexts(later)).join("\n");
    assert.ok(user.marks.length >= 10);
    assert.deepEqual(
      user.marks.filter((mark) => !kept.includes(mark)),
      [],
    );
  });
}
