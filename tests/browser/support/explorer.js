// Drives the page as a user does. Each test gets a clean browser profile, and fails if the page
// throws, breaks its Content-Security-Policy or contacts another origin.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { launchChromium } from "./chromium.js";
import { serveSite } from "./site.js";

export const fixture = (name) => fileURLToPath(new URL(`../fixtures/${name}`, import.meta.url));

export class Explorer {
  constructor(page) {
    this.page = page;
    this.ir = page.locator('[aria-label="IR"]');
    this.inspector = page.locator('[aria-label="Inspector"]');
    this.pipeline = page.getByRole("textbox", { name: "Pipeline" });
    this.editor = page.getByRole("textbox", { name: "Source text" });
  }

  /** Waits for the engine, and gives `ready` or `error`. */
  async settled() {
    return (await this.page.waitForSelector("main:not([data-state=busy])")).getAttribute("data-state");
  }

  async click(locator, options) {
    await locator.click(options);
    return this.settled();
  }

  async press(...names) {
    for (const name of names) await this.click(this.page.getByRole("button", { name, exact: true }));
  }

  async keys(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.settled();
    }
  }

  /** Takes a path, or `{ name, text }` with a string or bytes. */
  async open(file) {
    const files = file.name ? { name: file.name, mimeType: "text/plain", buffer: Buffer.from(file.text) } : file;
    await this.page.locator("input[type=file]").setInputFiles(files);
    return this.settled();
  }

  async paste(text) {
    await this.page.evaluate((text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    }, text);
    return this.settled();
  }

  async retype(text) {
    await this.editor.press("ControlOrMeta+a");
    await this.editor.press("Backspace");
    await this.page.keyboard.insertText(text);
  }

  async run(pipeline) {
    await this.pipeline.fill(pipeline);
    await this.pipeline.press("Enter");
    await this.pipeline.blur();
    return this.settled();
  }

  async reload() {
    await this.page.reload();
    return this.settled();
  }

  /** The browser's Back for -1, and its Forward for 1. */
  async travel(delta) {
    await this.page.evaluate(
      (delta) =>
        new Promise((arrived) => {
          addEventListener("popstate", () => setTimeout(arrived), { once: true });
          history.go(delta);
        }),
      delta,
    );
    return this.settled();
  }

  /** Another tab of the same browser profile. */
  async newTab(address = this.page.url().split(/[?#]/)[0]) {
    const tab = new Explorer(await this.page.context().newPage());
    await tab.page.goto(address);
    await tab.settled();
    return tab;
  }

  /** Opens the first example or lesson that has the text, from the dialog behind the button. */
  async choose(button, text) {
    await this.press(button);
    return this.click(this.page.locator("dialog .card", { hasText: text }).first());
  }

  /** Opens the list of recent documents, and gives its rows. */
  async recent() {
    await this.press("Recent");
    await this.page.locator(".documents[aria-busy=false]").waitFor({ state: "attached" });
    return this.page.locator(".documents > li");
  }

  async recentNames() {
    const names = await (await this.recent()).locator("strong").allTextContents();
    await this.press("Close");
    return names;
  }

  async openRecent(text) {
    return this.click((await this.recent()).filter({ hasText: text }).first().locator(".document-open"));
  }

  /** What a user would call the screen. */
  async sight() {
    return {
      file: await this.text(".status-file"),
      pipeline: await this.pipeline.inputValue(),
      position: await this.text(".position"),
      lines: await this.lines(),
      marked: await this.ir.locator("[data-mark]").allTextContents(),
    };
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  async share() {
    await this.press("Share");
    return this.page.evaluate(() => location.href);
  }

  /** Presses the buttons, and gives the path of the file that the last one saves into the folder. */
  async save(folder, ...names) {
    const saved = this.page.waitForEvent("download", { timeout: 120_000 });
    await this.press(...names.slice(0, -1));
    await this.page.getByRole("button", { name: names.at(-1), exact: true }).click();
    const path = join(folder, (await saved).suggestedFilename());
    await (await saved).saveAs(path);
    return path;
  }

  value(name) {
    return this.ir.locator(`[data-value="${name}"]`);
  }

  /** Selects the op on the last line that holds the text, by its name. */
  selectOp(text) {
    return this.click(this.ir.locator("[data-line]", { hasText: text }).last().locator(".s-op").first());
  }

  /** The code of the lines that match a selector, without indentation. */
  async lines(selector = "") {
    return (await this.ir.locator(`[data-line]${selector} .code`).allTextContents()).map((line) => line.trim());
  }

  marks(name) {
    return this.value(name).evaluateAll((tokens) => tokens.map((token) => token.dataset.mark));
  }

  section(title) {
    return this.inspector.locator(".section", { has: this.page.getByRole("heading", { name: title }) });
  }

  text(selector) {
    return this.page.locator(selector).textContent();
  }
}

const PROFILE = {
  viewport: { width: 1400, height: 900 },
  serviceWorkers: "block",
  permissions: ["clipboard-read", "clipboard-write"],
};

let browser;
let site;

/** Call once in a test file. Gives `test`, whose body gets the explorer, a way to visit again and Node's context. */
export function explorerTests() {
  before(async () => {
    [browser, site] = await Promise.all([launchChromium(), serveSite()]);
  });
  after(async () => {
    await browser.close();
    site.close();
  });
  return (name, body, { expectedFault, initScript, ...profile } = {}) =>
    test(name, async (t) => {
      const faults = [];
      const visit = async (address = "") => {
        const context = await browser.newContext({ ...PROFILE, ...profile });
        t.after(() => context.close());
        const url = new URL(address, site.url);
        context.on("page", (page) => watchForFaults(page, url.origin, faults));
        if (initScript) await context.addInitScript(initScript);
        const page = await context.newPage();
        await page.goto(url.href);
        const explorer = new Explorer(page);
        await explorer.settled();
        return explorer;
      };
      await body(await visit(), visit, t);
      assert.deepEqual(
        faults.filter((fault) => !expectedFault?.test(fault)),
        [],
      );
    });
}

function watchForFaults(page, origin, faults) {
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => {
    if (new URL(request.url()).origin !== origin) faults.push(request.url());
  });
}
