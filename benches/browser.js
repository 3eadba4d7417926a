// The page in Chromium. Times are taken within the page, from an event to the frame that answers it.

import { existsSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { launchChromium } from "../tests/browser/support/chromium.js";
import { serveSite } from "../tests/browser/support/site.js";
import { distinctFile, LOG_KINDS, logFile, moduleFile, moduleOfSize } from "./inputs.js";
import { judged, MLIR_OPT, memory, RUNS, ratio, row, runOnce, table, time, times } from "./measure.js";
import { shapes } from "./shapes.js";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {import("./measure.js").Cost} Cost */

const SAMPLES = 40;
/** It makes many rewrites in three of the shapes. */
const PIPELINE = "canonicalize, cse, tf-device-cluster-formation";
const READY = "main:not([data-state=busy])";

const shown = (/** @type {number} */ milliseconds) => `${milliseconds.toFixed(0)} ms`;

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
 * @param {string} ready What must be on the page by then.
 */
async function latency(page, event, act, ready = READY) {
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
            // A scroll moves the old rows at once, which is not yet its answer.
            const edits = changes.filter(({ attributeName }) => attributeName !== "style");
            hasChanged ||= edits.some(({ target }) => view?.contains(target) || target.contains(view));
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
    [event, ready],
  );
  await act();
  return watch.evaluate(({ done }) => done);
}

/**
 * @param {Page} page
 * @param {string} file
 * @param {string} [ready]
 */
async function open(page, file, ready) {
  const milliseconds = await latency(page, "change", () => page.locator("input[type=file]").setInputFiles(file), ready);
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

/**
 * The best of several visits, and of as many runs of mlir-opt. They take turns, so that a busy spell slows them alike.
 * @template {Cost} T
 * @param {(page: Page) => Promise<T | string>} work
 * @param {string} peerFile
 */
async function race(work, peerFile) {
  let [ours, theirs] = [await visit(work), runOnce([...MLIR_OPT, peerFile])];
  for (let run = 1; run < RUNS; run++) {
    const [ourNext, theirNext] = [await visit(work), runOnce([...MLIR_OPT, peerFile])];
    if (ratio(ourNext, ours, "seconds") < 1) ours = ourNext;
    if (ratio(theirNext, theirs, "seconds") < 1) theirs = theirNext;
  }
  return { ours, theirs, speedUp: ratio(theirs, ours, "seconds") };
}

export async function opening() {
  const target = "Target: 4× as fast as mlir-opt's round trip.";
  table("From choosing a file to its first screen", target, ["Input", "Chromium", "mlir-opt", "Speed-up"]);
  for (const shape of [...shapes, "locations"]) {
    const file = moduleFile(shape, 2e5);
    const { ours, theirs, speedUp } = await race((page) => open(page, file), file);
    row(`${shape}, 200,000`, time(ours), time(theirs), judged(times(speedUp), speedUp >= 4));
  }
}

/**
 * The resident memory of the largest tab's process, with its worker.
 * @param {Page} page
 * @param {"VmHWM" | "VmRSS"} field At its peak, or now.
 */
async function tabMegabytes(page, field = "VmHWM") {
  const session = await page.context().browser()?.newBrowserCDPSession();
  const { processInfo = [] } = (await session?.send("SystemInfo.getProcessInfo")) ?? {};
  const pattern = new RegExp(`${field}:\\s*(\\d+)`);
  const size = (/** @type {number} */ id) => readFileSync(`/proc/${id}/status`, "utf8").match(pattern)?.[1];
  return Math.max(...processInfo.filter(({ type }) => type === "renderer").map(({ id }) => Number(size(id)) / 1024));
}

export async function manyFiles() {
  const target = "Target: the tab's memory after the 30th within 1.25× of that after the 5th.";
  table("30 different files of 20 MB, in one tab", target, ["After file", "Tab's memory", "To the 5th"]);
  await visit(async (page) => {
    let settled = Number.NaN;
    for (let number = 1; number <= 30; number++) {
      if (typeof (await open(page, distinctFile(number, 20))) === "string") return row(number, "fails", "");
      const megabytes = await tabMegabytes(page, "VmRSS");
      if (number === 5) settled = megabytes;
      const factor = megabytes / settled;
      if ([1, 5, 10, 20, 30].includes(number))
        row(number, `${megabytes.toFixed(0)} MB`, judged(times(factor), factor <= 1.25));
    }
  });
}

/**
 * @param {Page} page
 * @param {string} file
 */
async function openLog(page, file) {
  // The example's timeline is shorter than this.
  const cost = await open(page, file, `${READY} [aria-label="Steps"] button:nth-of-type(9)`);
  if (typeof cost === "string") return cost;
  const steps = page.locator('[aria-label="Steps"]');
  const first = await steps.getByRole("button").last().elementHandle();
  await steps.evaluate((list) => list.scrollTo(0, list.scrollHeight));
  await first?.waitForElementState("hidden");
  const lastStep = await latency(page, "click", () => steps.getByRole("button").last().click());
  return { ...cost, megabytes: await tabMegabytes(page), lastStep };
}

export async function timeline() {
  const target = "Target: its timeline shows sooner than mlir-opt reads 10 MB, any step opens, in under 1 GB.";
  table("A 200 MB log in the page", target, ["Dumps", "Timeline", "mlir-opt", "Speed-up", "Last step", "Tab's memory"]);
  for (const kind of Object.keys(LOG_KINDS)) {
    const { ours, theirs, speedUp } = await race((page) => openLog(page, logFile(200, kind)), moduleOfSize(10));
    const after =
      typeof ours === "string" ? ["", ""] : [shown(ours.lastStep), judged(memory(ours), ours.megabytes < 1000)];
    row(kind, time(ours), time(theirs), judged(times(speedUp), speedUp > 1), ...after);
  }
}

/**
 * The 95th percentile of each kind of action, and the longest task on the page's thread, in milliseconds.
 * @param {Page} page
 * @param {string} file
 */
async function interact(page, file) {
  await open(page, file);
  const tasks = await page.evaluateHandle(() => {
    const durations = [0];
    new PerformanceObserver((list) => durations.push(...list.getEntries().map((task) => task.duration))).observe({
      type: "longtask",
    });
    return durations;
  });
  /** @type {(event: string, act: (index: number) => Promise<unknown>, canAct?: () => Promise<boolean>) => Promise<number>} */
  const percentile = async (event, act, canAct = async () => true) => {
    /** @type {number[]} */
    const samples = [];
    while (samples.length < SAMPLES && (await canAct()))
      samples.push(await latency(page, event, () => act(samples.length)));
    return samples.length < SAMPLES / 4
      ? Number.NaN
      : samples.sort((a, b) => a - b)[Math.ceil(samples.length * 0.95) - 1];
  };
  const view = page.locator('[aria-label="IR"]');
  const select = await percentile("click", (index) =>
    view
      .locator("[data-value]")
      .nth(index % 2 ? 20 : 0)
      .click(),
  );
  const scroll = await percentile("scroll", (index) =>
    view.evaluate((view, share) => view.scrollTo(0, view.scrollHeight * share), ((index * 0.37) % 0.9) + 0.05),
  );
  await page.getByRole("textbox", { name: "Pipeline" }).fill(PIPELINE);
  await page.keyboard.press("Enter");
  await page.waitForSelector(READY);
  const stepping = (/** @type {string} */ name) => {
    const button = page.getByRole("button", { name, exact: true });
    return percentile(
      "click",
      () => button.click(),
      () => button.isEnabled(),
    );
  };
  const actions = [select, scroll, await stepping("Next rewrite"), await stepping("Previous rewrite")];
  return { actions, longestTask: await tasks.evaluate((durations) => Math.max(...durations)) };
}

export async function interaction() {
  const target =
    "Target: the 95th percentile at a million ops under 50 ms and within 2× of that at 1,000; no long task.";
  table("Interaction", target, ["Input", "Select", "Scroll", "Next rewrite", "Previous rewrite", "Longest task"]);
  for (const shape of shapes) {
    const at = (/** @type {number} */ ops) => visit((page) => interact(page, moduleFile(shape, ops)));
    const [small, large] = [await at(1e3), await at(1e6)];
    const cells = small.actions.map((taken, index) => {
      const factor = large.actions[index] / taken;
      const isQuick = factor <= 2 && large.actions[index] < 50;
      return Number.isNaN(factor) ? "too few" : judged(`${shown(large.actions[index])}, ${times(factor)}`, isQuick);
    });
    row(shape, ...cells, judged(large.longestTask ? shown(large.longestTask) : "under 50 ms", large.longestTask === 0));
  }
}
