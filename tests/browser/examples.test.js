import assert from "node:assert/strict";
import { explorerTests } from "./support/explorer.js";

const test = explorerTests();

test("every example in the menu opens, and its pipeline has something to tell", async (explorer) => {
  const cards = explorer.page.locator("dialog .card");
  await explorer.press("Examples");
  const titles = await cards.locator("strong").allTextContents();
  await explorer.keys("Escape");
  assert.notDeepEqual(titles, []);
  for (const [index, title] of titles.entries()) {
    await explorer.keys("x");
    assert.equal(await explorer.click(cards.nth(index)), "ready", title);
    const steps = await explorer.text(".steps");
    assert.match(steps, /\d (rewrite|refusal)/, title);
    assert.doesNotMatch(steps, /failed/, title);
  }
});
