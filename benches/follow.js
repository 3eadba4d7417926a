// Following the ops of a long log from its first step to its last.

import { execFileSync, spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import { cached } from "./inputs.js";
import { judged, measure, memory, OPSCOPE, row, table, time } from "./measure.js";

const IREE_COMPILE = process.env.IREE_COMPILE ?? "iree-compile";
const IREE_FLAGS = ["--iree-hal-target-device=local", "--iree-hal-local-target-device-backends=llvm-cpu"];
const LOWERING = [
  "--convert-elementwise-to-linalg",
  "--linalg-generalize-named-ops",
  "--linalg-fuse-elementwise-ops",
  "--one-shot-bufferize=bufferize-function-boundaries",
  "--convert-linalg-to-loops",
  "--convert-scf-to-cf",
  "--convert-to-llvm",
  "--reconcile-unrealized-casts",
];

/**
 * Dense layers of growing width, so that no two share their code.
 * @param {number} layers
 */
function network(layers) {
  const indices = Array.from({ length: layers }, (_, index) => index);
  /** @param {number} index */
  const flow = (index) => `tensor<8x${16 + 8 * index}xf32>`;
  /** @param {number} index */
  const weights = (index) => `tensor<${16 + 8 * index}x${24 + 8 * index}xf32>`;
  const body = indices.map((index) => {
    const out = flow(index + 1);
    return `  %e${index} = tensor.empty() : ${out}
  %z${index} = linalg.fill ins(%zero : f32) outs(%e${index} : ${out}) -> ${out}
  %m${index} = linalg.matmul ins(%x${index}, %w${index} : ${flow(index)}, ${weights(index)}) outs(%z${index} : ${out}) -> ${out}
  %x${index + 1} = math.tanh %m${index} : ${out}`;
  });
  const parameters = indices.map((index) => `%w${index}: ${weights(index)}`).join(", ");
  return `func.func @main(%x0: ${flow(0)}, ${parameters}) -> ${flow(layers)} {
  %zero = arith.constant 0.0 : f32
${body.join("\n")}
  return %x${layers} : ${flow(layers)}
}
`;
}

/**
 * @param {string[]} command
 * @param {string} input
 */
function logOf(command, input) {
  const script = '"$@" - --mlir-print-ir-after-all --mlir-disable-threading -o /dev/null 2>&1';
  return execFileSync("sh", ["-c", script, "sh", ...command], { input, maxBuffer: 2 ** 30 });
}

export function follow() {
  table("Following ops through a log", "Target: every op of a log of 1,000 dumps within 2 s.", [
    "Log",
    "Dumps",
    "Size",
    "Time",
    "Memory",
  ]);
  const cleanUp = Array(63).fill(["--canonicalize", "--cse"]).flat();
  /** @type {[string, string[], number][]} */
  const compilers = [["mlir-opt", ["mlir-opt-22", ...LOWERING.flatMap((pass) => [...cleanUp, pass])], 8]];
  if (!spawnSync(IREE_COMPILE, ["--version"]).error) compilers.push(["IREE", [IREE_COMPILE, ...IREE_FLAGS], 3]);
  for (const [name, command, layers] of compilers) {
    for (const flags of [[], ["--mlir-print-debuginfo"]]) {
      const path = cached(`follow-${name}${flags.join("")}.log`, () => logOf([...command, ...flags], network(layers)));
      const dumps = JSON.parse(execFileSync(OPSCOPE, ["steps", path, "--json"], { encoding: "utf8" })).steps.length;
      const [cost] = measure([OPSCOPE, "follow", path, "--json"]);
      const size = `${(statSync(path).size / 1e6).toFixed(1)} MB`;
      const isInTime = typeof cost !== "string" && cost.seconds <= 2;
      row(
        `${name}, ${flags.length ? "with" : "without"} locations`,
        `${dumps}`,
        size,
        judged(time(cost), isInTime),
        memory(cost),
      );
    }
  }
}
