// The main job in the Firefox that is on PATH. Playwright drives only its own build of Firefox, so this uses Puppeteer.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import puppeteer from "puppeteer-core";
import { findProgram } from "./support/chromium.js";
import { serveSite } from "./support/site.js";

const EXAMPLE = fileURLToPath(new URL("../../www/examples/start.mlir", import.meta.url));

const texts = (page, selector) => page.$$eval(selector, (found) => found.map((element) => element.textContent.trim()));
const whenReady = (page, selector) => page.waitForSelector(`main[data-state=ready] ${selector}`);

test("Firefox opens, selects, steps, shares, reopens, reloads and goes back", async (t) => {
  const site = await serveSite();
  t.after(() => site.close());
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: findProgram(["firefox", "firefox-esr"]),
    defaultViewport: { width: 1400, height: 900 },
  });
  t.after(() => browser.close());

  const page = await browser.newPage();
  await page.goto(site.url);
  await whenReady(page, '[data-change="moved"]');
  await (await page.$("input[type=file]")).uploadFile(EXAMPLE);
  await (await whenReady(page, '.stage:not(:has([data-change])) [data-value="%scale"]')).click();
  await whenReady(page, '[data-value="%scale"][data-mark="use"]');
  await page.type("#pipeline", "cse");
  await page.keyboard.press("Enter");
  await (await whenReady(page, '[aria-label="Next pass"]:not([aria-disabled])')).click();
  await whenReady(page, '[data-change="erased"]');
  await page.click("button::-p-text(Share)");
  await page.waitForFunction(() => location.hash !== "");

  const reopened = await (await browser.createBrowserContext()).newPage();
  await reopened.goto(await page.evaluate(() => location.href));
  await whenReady(reopened, '[data-value="%scale"][data-mark="definition"]');
  assert.deepEqual(await texts(reopened, '[data-change="erased"] .code'), ["%again = arith.muli %gain, %level : i32"]);

  await page.waitForSelector("::-p-text(The copied link)");
  await page.reload();
  await whenReady(page, '[data-change="erased"]');
  await page.evaluate(() => history.go(-2));
  await whenReady(page, '[data-change="moved"]');
  await page.evaluate(() => history.forward());
  await whenReady(page, '.stage:not(:has([data-change])) [data-value="%scale"][data-mark="use"]');
});
