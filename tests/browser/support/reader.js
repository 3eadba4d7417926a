// Two readers of a lesson: one has a mouse, and the other only a keyboard.

const isValue = (pick) => /^%\w+$/.test(pick);
const button = (explorer, name) => explorer.page.getByRole("button", { name, exact: true });
/** No lesson has more stops on a row. */
const MAX_PRESSES = 100;

const SHORTCUTS = { Check: "y", "Next page": ">", "Next pass": "]", "Previous rewrite": "," };

/** `pane` is ".patterns" for the patterns. */
export const draftEditor = (explorer, pane = ".draft-pane") => explorer.page.locator(pane).getByRole("textbox");

export async function draftText(explorer, pane) {
  await draftEditor(explorer, pane).waitFor();
  return (await draftEditor(explorer, pane).locator(".cm-line").allTextContents()).join("\n");
}

/** Leaves the editor, which reports its text at that. */
export async function writeDraft(explorer, text, pane) {
  await draftEditor(explorer, pane).press("ControlOrMeta+a");
  await explorer.page.keyboard.insertText(text);
  await explorer.keys("Shift+Tab");
}

async function pressUntil(explorer, key, hasArrived) {
  for (let presses = 0; presses < MAX_PRESSES; presses++) {
    if (await hasArrived()) return;
    await explorer.page.keyboard.press(key);
  }
  throw new Error(`${key} never led there`);
}

const reader = ({ pick, press }) => ({
  press,
  /** An `edit` or a `pattern` is `[from, to]` in the text that the question gives. Gives the verdict. */
  async answer(explorer, { picks = [], steps = [], edit, pattern, value }) {
    for (const text of picks) await pick(explorer, text);
    for (const name of steps) await press(explorer, name);
    if (edit ?? pattern) {
      const pane = pattern && ".patterns";
      await draftEditor(explorer, pane).waitFor();
      await explorer.click(explorer.page.locator(pane ?? ".draft-pane").getByText("Start over"));
      await writeDraft(explorer, (await draftText(explorer, pane)).replace(...(edit ?? pattern)), pane);
    }
    if (value) {
      await explorer.page.getByRole("textbox", { name: "Your answer" }).fill(value);
      await explorer.keys("Tab");
    }
    await press(explorer, "Check");
    return explorer.text(".verdict");
  },
});

export const mouse = reader({
  press: (explorer, name) => explorer.press(name),
  pick: (explorer, text) => (isValue(text) ? explorer.click(explorer.value(text).first()) : explorer.selectOp(text)),
});

export const keyboard = reader({
  async press(explorer, name) {
    const shortcut = SHORTCUTS[name];
    if (!shortcut) await button(explorer, name).focus();
    await explorer.keys(shortcut ?? "Enter");
  },
  async pick(explorer, text) {
    const holding = isValue(text) ? { has: explorer.page.locator(`[data-value="${text}"]`) } : { hasText: text };
    const number = async (line) => Number(await line.getAttribute("data-line"));
    const goal = await number(explorer.ir.locator("[data-line]:not(.old)").filter(holding).first());
    await explorer.keys("i", "ArrowDown");
    const distance = goal - (await number(explorer.ir.locator(".cursor")));
    for (let rows = Math.abs(distance); rows > 0; rows--)
      await explorer.page.keyboard.press(distance > 0 ? "ArrowDown" : "ArrowUp");
    if (isValue(text))
      await pressUntil(explorer, "ArrowRight", async () => (await explorer.text(".ir-pane [aria-live]")) === text);
    await explorer.keys("Space");
  },
});
