// Reducing a module beside mlir-reduce: the size of the result, and the runs of the test that it took.

import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { judged, OPSCOPE, row, table } from "./measure.js";

const TIMEOUT_SECONDS = 120;

/**
 * Functions of chained arithmetic, loops and calls. The middle one also holds `needle`, which defines `%found` from `%in`.
 * @param {number} functions
 * @param {string} needle
 * @param {boolean} isInLoop
 */
function haystack(functions, needle, isInLoop) {
  /** @param {number} index */
  const define = (index) => {
    const isHost = index === functions >> 1;
    /** @param {boolean} holdsNeedle @param {string} from */
    const place = (holdsNeedle, from) =>
      (holdsNeedle ? needle : "%found = arith.xori %in, %b : i32")
        .replaceAll("%in", from)
        .replaceAll("%found", `${from}_next`);
    const chain = Array.from(
      { length: 16 },
      (_, at) => `%v${at + 1} = arith.${["addi", "muli", "subi"][at % 3]} %v${at}, %b : i32`,
    );
    return `func.func @f${index}(%v0: i32, %b: i32, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  ${chain.join("\n  ")}
  ${place(isHost && !isInLoop, "%v16")}
  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%carried = %v16_next) -> i32 {
    ${place(isHost && isInLoop, "%carried")}
    %more = arith.addi %carried_next, %v3 : i32
    scf.yield %more : i32
  }
  %result = ${index ? `call @f${index - 1}(%sum, %b, %n) : (i32, i32, index) -> i32` : "arith.addi %sum, %b : i32"}
  return %result : i32
}
`;
  };
  return Array.from({ length: functions }, (_, index) => define(index)).join("");
}

/** @param {string} path */
const opCount = (path) =>
  JSON.parse(execFileSync(OPSCOPE, ["inspect", path, "--json"], { encoding: "utf8" })).ops.length;

export function reduce() {
  table("Reducing", "Target: a smaller result than mlir-reduce's, in fewer runs of the test.", [
    "The test wants",
    "Ops",
    "opscope: ops left",
    "Runs",
    "mlir-reduce: ops left",
    "Runs",
  ]);
  const count = "%found = math.ctpop %in : i32";
  const pair = "%bits = math.ctpop %in : i32\n%found = math.ctlz %bits : i32";
  const printed = 'mlir-opt-22 "$1" | grep -q math.ctpop';
  /** @type {[string, string, string][]} */
  const cases = [
    ["One op", haystack(10, count, false), printed],
    ["One op, in a loop", haystack(10, count, true), printed],
    ["Two ops", haystack(10, pair, true), 'mlir-opt-22 "$1" | grep -c "math.ct[pl]" | grep -qx 2'],
    ["An op that stays alive", haystack(10, count, true), 'mlir-opt-22 "$1" --canonicalize | grep -q math.ctpop'],
    ["One op", haystack(100, count, false), printed],
  ];
  const folder = mkdtempSync(join(tmpdir(), "opscope-bench-"));
  const [input, output, tally, script] = ["in.mlir", "out.mlir", "tally", "test.sh"].map((name) => join(folder, name));
  /** @param {string[]} command @returns {[number | string, number]} */
  const reduceWith = (command) => {
    writeFileSync(tally, "");
    const { status } = spawnSync("timeout", [`${TIMEOUT_SECONDS}`, ...command, "-o", output], { stdio: "ignore" });
    const failure = status === 124 ? `over ${TIMEOUT_SECONDS} s` : "fails";
    return [status === 0 ? opCount(output) : failure, readFileSync(tally).length];
  };
  for (const [name, module, test] of cases) {
    const counted = `echo >> '${tally}'; ${test}`;
    writeFileSync(input, module);
    // For mlir-reduce, a test that fails means "interesting".
    writeFileSync(script, `#!/bin/sh\n${counted} && exit 1\nexit 0\n`, { mode: 0o755 });
    const [ops, runs] = reduceWith([OPSCOPE, "reduce", input, "--test", counted]);
    const [peerOps, peerRuns] = reduceWith([
      "mlir-reduce-22",
      input,
      `--reduction-tree=traversal-mode=0 test=${script}`,
    ]);
    const isPeerDone = typeof peerOps === "number";
    const isSmaller = typeof ops === "number" && (!isPeerDone || ops < peerOps);
    row(
      name,
      opCount(input),
      judged(`${ops}`, isSmaller),
      judged(`${runs}`, !isPeerDone || runs < peerRuns),
      peerOps,
      peerRuns,
    );
  }
  rmSync(folder, { recursive: true });
}
