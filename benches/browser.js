// The page in Chromium. Times are taken within the page, from an event to the frame that answers it.

import { existsSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { launchChromium } from "../tests/browser/support/chromium.js";
import { serveSite } from "../tests/browser/support/site.js";
import { logFile, moduleFile, moduleOfSize } from "./inputs.js";
import { judged, MLIR_OPT, measure, RUNS, ratio, row, table, time, times } from "./measure.js";
import { shapes } from "./shapes.js";

/** @typedef {import("playwright-core").Page} Page */

const SAMPLES = 40;
const READY = "main:not([data-state=busy])";

/**
 * Runs `work` on a fresh page, once the example is ready.
 * @template T
 * @param {(page: Page, fetched: string[]) => Promise<T>} work
 * @param {string} [withheld] A file that never arrives.
 */
async function visit(work, withheld) {
  const [browser, site] = await Promise.all([launchChromium(), serveSite()]);
  try {
    const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
    page.setDefaultTimeout(120_000);
    /** @type {string[]} */
    const fetched = [];
    page.on("request", (request) => fetched.push(request.url().slice(site.url.length) || "index.html"));
    if (withheld) await page.route(site.url + withheld, () => {});
    await page.goto(site.url);
    await page.waitForSelector(READY);
    return await work(page, fetched);
  } finally {
    await browser.close();
    site.close();
  }
}

/**
 * Milliseconds from the event that `act` causes until the IR view has changed and is painted.
 * @param {Page} page
 * @param {string} event
 * @param {() => Promise<unknown>} act
 */
async function latency(page, event, act) {
  const watch = await page.evaluateHandle(
    ([event, ready]) => ({
      /** @type {Promise<number>} */
      done: new Promise((resolve, reject) => {
        setTimeout(() => reject(new Error(`no answer to ${event}`)), 120_000);
        const begin = () => {
          const start = performance.now();
          let hasChanged = false;
          // A chosen file is read before the page turns busy.
          let awaitsWork = event === "change";
          const observer = new MutationObserver((changes) => {
            const view = document.querySelector('[aria-label="IR"]');
            hasChanged ||= changes.some(({ target }) => view?.contains(target) || target.contains(view));
            const isReady = document.querySelector(ready) !== null;
            awaitsWork &&= isReady;
            if (!hasChanged || awaitsWork || !isReady) return;
            observer.disconnect();
            requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
          });
          observer.observe(document.body, { subtree: true, childList: true, attributes: true, characterData: true });
        };
        addEventListener(event, begin, { capture: true, once: true });
      }),
    }),
    [event, READY],
  );
  await act();
  return watch.evaluate(({ done }) => done);
}

/**
 * @param {Page} page
 * @param {string} file
 */
async function open(page, file) {
  const milliseconds = await latency(page, "change", () => page.locator("input[type=file]").setInputFiles(file));
  const state = await page.locator(READY).getAttribute("data-state");
  return state === "ready" ? { seconds: milliseconds / 1000, megabytes: Number.NaN } : "fails";
}

export async function firstVisit() {
  table("First visit", "Target: under 1 MB, gzipped, before the example can be used.", ["File", "Gzipped"]);
  const later = "worker_rest.wasm";
  const asked = await visit(async (_, fetched) => [...new Set(fetched)], later);
  const files = asked.filter((file) => file !== later);
  const gzipped = (/** @type {string} */ file) => gzipSync(readFileSync(`dist/${file}`), { level: 9 }).length;
  const sizes = files.map(gzipped);
  const kilobytes = (/** @type {number} */ bytes) => `${(bytes / 1000).toFixed(0)} kB`;
  for (const [index, file] of files.entries()) if (sizes[index] > 5000) row(file, kilobytes(sizes[index]));
  const total = sizes.reduce((sum, size) => sum + size, 0);
  row(`All ${files.length} files`, judged(kilobytes(total), total < 1e6));
  if (existsSync(`dist/${later}`)) row(`Afterwards, ${later}`, kilobytes(gzipped(later)));
}

export async function opening() {
  const target = "Target: 2× as fast as mlir-opt's round trip; for the log, sooner than mlir-opt reads 10 MB.";
  table("From choosing a file to its first screen", target, ["Input", "Chromium", "mlir-opt", "Speed-up"]);
  /** @type {(name: string, file: string, peerFile: string, wanted: number) => Promise<void>} */
  const compare = async (name, file, peerFile, wanted) => {
    let ours = await visit((page) => open(page, file));
    for (let run = 1; run < RUNS; run++) {
      const again = await visit((page) => open(page, file));
      if (ratio(again, ours, "seconds") < 1) ours = again;
    }
    const [theirs] = measure([...MLIR_OPT, peerFile]);
    const speedUp = ratio(theirs, ours, "seconds");
    row(name, time(ours), time(theirs), judged(times(speedUp), speedUp >= wanted));
  };
  for (const shape of shapes) await compare(`${shape}, 200,000`, moduleFile(shape, 2e5), moduleFile(shape, 2e5), 2);
  await compare("200 MB log", logFile(200), moduleOfSize(10), 1);
}

/**
 * The 95th percentile of each kind of action, and the longest task on the page's thread, in milliseconds.
 * @param {Page} page
 * @param {number} ops
 */
async function interact(page, ops) {
  await open(page, moduleFile("functions", ops));
  const tasks = await page.evaluateHandle(() => {
    const durations = [0];
    new PerformanceObserver((list) => durations.push(...list.getEntries().map((task) => task.duration))).observe({
      type: "longtask",
    });
    return durations;
  });
  /** @type {(event: string, act: (index: number) => Promise<unknown>) => Promise<number>} */
  const percentile = async (event, act) => {
    const samples = [];
    for (let index = 0; index < SAMPLES; index++) samples.push(await latency(page, event, () => act(index)));
    return samples.sort((a, b) => a - b)[Math.ceil(SAMPLES * 0.95) - 1];
  };
  const view = page.locator('[aria-label="IR"]');
  const press = (/** @type {string} */ name) => page.getByRole("button", { name, exact: true }).click();
  const select = await percentile("click", (index) =>
    view
      .locator("[data-value]")
      .nth(index % 2 ? 20 : 0)
      .click(),
  );
  const scroll = await percentile("scroll", (index) =>
    view.evaluate((view, share) => view.scrollTo(0, view.scrollHeight * share), ((index * 0.37) % 0.9) + 0.05),
  );
  await page.getByRole("textbox", { name: "Pipeline" }).fill("canonicalize, cse");
  await page.keyboard.press("Enter");
  await page.waitForSelector(READY);
  const forward = await percentile("click", () => press("Next rewrite"));
  const back = await percentile("click", () => press("Previous rewrite"));
  const longestTask = await tasks.evaluate((durations) => Math.max(...durations));
  return {
    actions: { Select: select, Scroll: scroll, "Next rewrite": forward, "Previous rewrite": back },
    longestTask,
  };
}

export async function interaction() {
  const target = "Target: the 95th percentile at a million ops within 2× of that at 1,000, and no task over 50 ms.";
  table("Interaction", target, ["Action", "1,000 ops", "1,000,000 ops", "Ratio"]);
  const [small, large] = [await visit((page) => interact(page, 1e3)), await visit((page) => interact(page, 1e6))];
  const shown = (/** @type {number} */ milliseconds) => `${milliseconds.toFixed(0)} ms`;
  const largeTimes = Object.values(large.actions);
  for (const [index, [action, taken]] of Object.entries(small.actions).entries()) {
    const factor = largeTimes[index] / taken;
    row(action, shown(taken), shown(largeTimes[index]), judged(times(factor), factor <= 2));
  }
  const task = (/** @type {number} */ longest) => judged(longest ? shown(longest) : "under 50 ms", longest === 0);
  row("Longest task on the page's thread", task(small.longestTask), task(large.longestTask), "");
}
