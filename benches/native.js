// The command line beside mlir-opt.

import { execFileSync } from "node:child_process";
import { basename } from "node:path";
import {
  editedFile,
  examples,
  fileOfAttempts,
  fileOfDevices,
  fileOfHostOps,
  genericFile,
  logFile,
  moduleFile,
  moduleOfSize,
  repeatedFile,
  sampleFiles,
} from "./inputs.js";
import { judged, MLIR_OPT, measure, memory, OPSCOPE, ratio, row, runOnce, table, time, times } from "./measure.js";
import { shapes } from "./shapes.js";

const COLUMNS = ["Input", "opscope", "mlir-opt", "Speed-up", "opscope memory", "mlir-opt memory", "Share"];
const MEMORY_SHARES = new Map([
  [100_000, 0.5],
  [1_000_000, 1],
]);

/**
 * @param {string} name
 * @param {string[]} words
 * @param {{ speedUp: number, memoryShare: number }} target
 * @param {string[]} peerWords
 */
function compare(name, words, target, peerWords = words) {
  const [ours, theirs] = measure([OPSCOPE, "opt", ...words], [...MLIR_OPT, ...peerWords]);
  const [speedUp, share] = [ratio(theirs, ours, "seconds"), ratio(ours, theirs, "megabytes")];
  const speed = [time(ours), time(theirs), judged(times(speedUp), speedUp >= target.speedUp)];
  row(name, ...speed, memory(ours), memory(theirs), judged(times(share), share <= target.memoryShare));
}

/**
 * @param {string[]} flags
 * @param {(shape: string) => number} speedUpFor
 */
function compareShapes(flags, speedUpFor) {
  for (const [ops, memoryShare] of MEMORY_SHARES) {
    for (const shape of shapes) {
      const speedUp = speedUpFor(shape);
      compare(`${shape}, ${ops.toLocaleString("en")}`, [moduleFile(shape, ops), ...flags], { speedUp, memoryShare });
    }
  }
}

export function roundTrip() {
  const target = "Target: 4× as fast, in half the memory at 100,000 ops and in less at a million.";
  table("Read, verify and print", target, COLUMNS);
  compareShapes([], () => 4);
}

export function varied() {
  table("Lines that do not repeat", "Target: 5×, 4× and 2.5× as fast, in 0.5, 0.5 and 0.7 of the memory.", COLUMNS);
  compare("locations", [moduleFile("locations", 1e5), "--mlir-print-debuginfo"], { speedUp: 5, memoryShare: 0.5 });
  compare("types", [moduleFile("types", 1e5)], { speedUp: 4, memoryShare: 0.5 });
  compare("resources", [moduleFile("resources", 1e5)], { speedUp: 2.5, memoryShare: 0.7 });
}

export function passes() {
  table("With canonicalize, cse and loop-invariant-code-motion", "Target: 8× as fast on functions, else 3×.", COLUMNS);
  compareShapes(["--canonicalize", "--cse", "--loop-invariant-code-motion"], (shape) =>
    shape === "functions" ? 8 : 3,
  );
}

export function samples() {
  const files = sampleFiles();
  const target = "Target: 6× as fast on the training step. mlir-opt gets the generic form of dialects that it lacks.";
  table("Real models", files.length ? target : "None in ../shared.", COLUMNS);
  for (const file of files) {
    const peerFile = runOnce([...MLIR_OPT, file]) === "fails" ? genericFile(file) : file;
    compare(basename(file), [file], { speedUp: file.includes("training") ? 6 : 0, memoryShare: Infinity }, [peerFile]);
  }
}

export function tracing() {
  const columns = ["Attempts", "Rewrites", "Runs to the first", "Runs for each", "Time, in runs of the pass"];
  table("Tracing", "Target: the first rewrite of a pass with 10,000 attempts within 20 runs of the tool.", columns);
  // For the pipeline, the input and the pass's output.
  const RUNS_BEFORE_ENTERING = 3;
  for (const wanted of [1, 10, 50]) {
    const command = [MLIR_OPT[0], fileOfAttempts(wanted), "--pass-pipeline=builtin.module(canonicalize)"];
    const start = performance.now();
    const log = execFileSync(OPSCOPE, ["trace", "-o", "-", "--", ...command], {
      encoding: "utf8",
      maxBuffer: 2 ** 28,
      stdio: "pipe",
    });
    const cost = { seconds: (performance.now() - start) / 1000, megabytes: Number.NaN };
    const { attempts, runs, runs_to_first_rewrite } = JSON.parse([...log.matchAll(/\{"pass":.*/g)][1][0]).pass;
    const [rewrites, first] = [log.split('{"rewrite":{').length - 1, RUNS_BEFORE_ENTERING + runs_to_first_rewrite];
    const each = ((RUNS_BEFORE_ENTERING + runs) / rewrites).toFixed(1);
    row(
      attempts.toLocaleString("en"),
      rewrites,
      judged(`${first}`, first <= 20),
      each,
      times(ratio(cost, measure(command)[0], "seconds")),
    );
  }
}

export function log() {
  table("A 200 MB log", "Target: its steps are listed sooner than mlir-opt reads 10 MB, in under 1 GB.", [
    "Work",
    "Time",
    "Memory",
  ]);
  const steps = [OPSCOPE, "steps", logFile(200)];
  const [list, show, peer] = measure([...steps, "--json"], [...steps, "--show=5000"], [...MLIR_OPT, moduleOfSize(10)]);
  row("List the steps", judged(time(list), ratio(list, peer, "seconds") < 1), memory(list));
  row("Rebuild the module at step 5,000", time(show), memory(show));
  row("mlir-opt on 10 MB", time(peer), memory(peer));
}

/**
 * @param {string} name
 * @param {(scale: number) => string[]} words For a scale of 1, then of 10.
 */
function growth(name, words) {
  const [small, large] = measure([OPSCOPE, ...words(1)], [OPSCOPE, ...words(10)]);
  const factors = [ratio(large, small, "seconds"), ratio(large, small, "megabytes")];
  return { name, small, large, factors };
}

/** @param {ReturnType<typeof growth>} result */
function growthRow({ name, small, large, factors }) {
  row(name, time(small), time(large), ...factors.map((factor) => judged(times(factor), factor <= 15)));
}

export function scaling() {
  const columns = ["Work", "Small", "Ten times as large", "Time", "Memory"];
  table(
    "Ten times the input",
    "Target: at most 15× the time and memory. Modules have 20,000 and 200,000 ops.",
    columns,
  );
  for (const shape of shapes) {
    const file = (/** @type {number} */ scale) => moduleFile(shape, 20_000 * scale);
    growthRow(growth(`inspect, ${shape}`, (scale) => ["inspect", file(scale), "--json"]));
    growthRow(growth(`diff, ${shape}`, (scale) => ["diff", file(scale), editedFile(file(scale))]));
  }
  const devices = (/** @type {number} */ scale) => fileOfDevices(2000 * scale);
  growthRow(growth("diff, a device for each op", (scale) => ["diff", devices(scale), editedFile(devices(scale))]));
  const onHost = (/** @type {number} */ scale) => [
    "opt",
    fileOfHostOps(1000 * scale),
    "--tf-extract-outside-compilation",
  ];
  growthRow(growth("tf-extract-outside-compilation, 1,000 host ops", onHost));
  growthRow(growth("steps, 20 and 200 MB", (scale) => ["steps", logFile(20 * scale)]));
}

/** A pass may refuse an input. One that takes the small module and not the large has grown without bound. */
const timeFactor = (/** @type {ReturnType<typeof growth>} */ { small, factors }) =>
  typeof small === "string" ? 0 : factors[0] || Infinity;

export function passScaling() {
  const columns = ["The runs that grow most", "Small", "Ten times as large", "Time", "Memory"];
  table("Every pass on ten times the input", "Target: at most 15×. Modules have 5,000 and 50,000 ops.", columns);
  /** @type {{ passes: { flag: string }[] }} */
  const { passes } = JSON.parse(execFileSync(OPSCOPE, ["passes", "--json"], { encoding: "utf8" }));
  const onShapes = passes.flatMap(({ flag }) =>
    shapes.map((shape) =>
      growth(`${flag}, ${shape}`, (scale) => ["opt", moduleFile(shape, 5000 * scale), `--${flag}`]),
    ),
  );
  const onExamples = examples().flatMap(({ path, pipeline }) =>
    [1, 2, 3].flatMap((depth) => {
      const [small, large] = [5000, 50_000].map((ops) => repeatedFile(path, depth, ops));
      const name = `${basename(path)}, repeated at depth ${depth}`;
      return small && large
        ? growth(name, (scale) => ["opt", scale > 1 ? large : small, `--pass-pipeline=${pipeline}`])
        : [];
    }),
  );
  const results = [...onShapes, ...onExamples].filter(timeFactor).sort((a, b) => timeFactor(b) - timeFactor(a));
  const missed = results.filter((result) => timeFactor(result) > 15).length;
  results.slice(0, Math.max(5, missed)).forEach(growthRow);
  console.log(`\n${results.length - missed} of ${results.length} runs are within the target.`);
}
