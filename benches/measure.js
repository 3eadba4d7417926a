// Timing of whole commands, and the tables that report it.

import { spawnSync } from "node:child_process";

/** @typedef {{ seconds: number, megabytes: number }} Cost */

export const OPSCOPE = process.env.OPSCOPE ?? "target/release/opscope";
export const MLIR_OPT = ["mlir-opt-22", "--allow-unregistered-dialect"];

export const RUNS = Number(process.env.RUNS ?? 3);
const TIMEOUT_SECONDS = 60;

/**
 * Wall time and peak resident memory, or why there are none.
 * @param {string[]} command
 * @returns {Cost | string}
 */
export function runOnce(command) {
  const start = performance.now();
  const run = spawnSync("time", ["--format=%M", "timeout", `${TIMEOUT_SECONDS}`, ...command], {
    stdio: ["ignore", "ignore", "pipe"],
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  const seconds = (performance.now() - start) / 1000;
  if (run.error) throw run.error;
  if (run.status !== 0) return run.status === 124 ? `over ${TIMEOUT_SECONDS} s` : "fails";
  return { seconds, megabytes: Number(run.stderr.trim().split("\n").pop()) / 1024 };
}

/**
 * The best run of each command. They take turns, so that a busy spell on the machine slows them alike.
 * @param {string[][]} commands
 */
export function measure(...commands) {
  const best = commands.map(runOnce);
  for (let round = 1; round < RUNS; round++) {
    commands.forEach((command, index) => {
      const earlier = best[index];
      // A long run has little noise to remove.
      if (typeof earlier === "string" || earlier.seconds > 4) return;
      const cost = runOnce(command);
      if (typeof cost === "string" || cost.seconds < earlier.seconds) best[index] = cost;
    });
  }
  return best;
}

/** @param {Cost | string} cost */
export const time = (cost) => (typeof cost === "string" ? cost : `${cost.seconds.toFixed(cost.seconds < 1 ? 3 : 2)} s`);

/** @param {Cost | string} cost */
export const memory = (cost) => (typeof cost === "string" ? "" : `${cost.megabytes.toFixed(0)} MB`);

/**
 * @param {Cost | string} above
 * @param {Cost | string} below
 * @param {keyof Cost} field
 */
export const ratio = (above, below, field) =>
  typeof above === "string" || typeof below === "string" ? Number.NaN : above[field] / below[field];

/** @param {number} factor */
export const times = (factor) => (Number.isNaN(factor) ? "" : `${factor.toFixed(factor < 1 ? 2 : 1)}×`);

/**
 * @param {string} figure
 * @param {boolean} meetsTarget
 */
export const judged = (figure, meetsTarget) => (meetsTarget || !figure ? figure : `${figure} (missed)`);

/** @param {(string | number)[]} cells */
export const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);

/**
 * Starts a Markdown table, whose rows are printed as they are measured.
 * @param {string} title
 * @param {string} target
 * @param {string[]} columns
 */
export function table(title, target, columns) {
  console.log(`\n### ${title}\n\n${target}\n`);
  row(...columns);
  row(...columns.map(() => "---"));
}
