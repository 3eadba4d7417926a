// The files that the benchmarks read, made once under target/bench.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { OPSCOPE } from "./measure.js";
import { repeated } from "./repeat.js";
import { generate } from "./shapes.js";

const FOLDER = "target/bench";
const SHARED = "../shared";
const SHARED_GENERATOR = `${SHARED}/bench/generate`;

export const generatorName = existsSync(SHARED_GENERATOR) ? SHARED_GENERATOR : "benches/shapes.js";

/**
 * @param {string} name
 * @param {() => string | Buffer} make
 */
export function cached(name, make) {
  const path = `${FOLDER}/${name}`;
  if (!existsSync(path)) {
    mkdirSync(FOLDER, { recursive: true });
    writeFileSync(`${path}.part`, make());
    renameSync(`${path}.part`, path);
  }
  return path;
}

/**
 * @param {string} shape
 * @param {number} ops
 */
export function moduleFile(shape, ops) {
  return generatorName === SHARED_GENERATOR
    ? cached(`${shape}-${ops}.mlir`, () => execFileSync(SHARED_GENERATOR, [shape, `${ops}`], { maxBuffer: 2 ** 30 }))
    : cached(`${shape}-${ops}.own.mlir`, () => generate(shape, ops));
}

/**
 * The module with one multiplication in a hundred turned into a subtraction.
 * @param {string} path
 */
export function editedFile(path) {
  let seen = 0;
  const edit = (/** @type {string} */ name) => (seen++ % 100 ? name : name === "muli" ? "subi" : "Sub");
  return cached(`edited-${path.split("/").pop()}`, () => readFileSync(path, "utf8").replace(/\bmuli\b|\bMul\b/g, edit));
}

/** @param {string} path */
export function genericFile(path) {
  const words = ["opt", path, "--mlir-print-op-generic"];
  return cached(`generic-${path.split("/").pop()}`, () => execFileSync(OPSCOPE, words, { maxBuffer: 2 ** 30 }));
}

/**
 * A module that shares no type or attribute with that of another number.
 * @param {number} number
 * @param {number} megabytes
 */
export function distinctFile(number, megabytes) {
  const line = (/** @type {number} */ index) =>
    `%v${index} = "shop.item"() {label = "item ${index} of file ${number}"} : () -> tensor<${number}x${index}xf32>\n`;
  const length = Math.round((megabytes * 1e6) / line(100_000).length);
  return cached(`distinct-${number}-${megabytes}MB.mlir`, () => Array.from({ length }, (_, at) => line(at)).join(""));
}

/**
 * A chain of additions, on each of which `canonicalize` tries several patterns. Only a few of them apply.
 * @param {number} rewrites
 */
export function fileOfAttempts(rewrites) {
  const OPS = 1500;
  const line = (/** @type {number} */ index) => {
    const isPaired = (index + 2) % Math.floor(OPS / rewrites) < 2;
    return `  %v${index + 1} = arith.addi %v${index}, ${isPaired ? "%three" : "%a"} : i32\n`;
  };
  const body = Array.from({ length: OPS }, (_, index) => line(index)).join("");
  const head = "func.func @f(%v0: i32, %a: i32) -> i32 {\n  %three = arith.constant 3 : i32\n";
  return cached(`attempts-${rewrites}.mlir`, () => `${head}${body}  return %v${OPS} : i32\n}\n`);
}

/** @param {number} megabytes */
export function moduleOfSize(megabytes) {
  const bytesPerOp = readFileSync(moduleFile("functions", 10_000)).length / 10_000;
  return moduleFile("functions", Math.round((megabytes * 1e6) / bytesPerOp / 1000) * 1000);
}

/**
 * The ops of a module, and a pipeline to run on it.
 * @type {Record<string, [number, string]>}
 */
export const LOG_KINDS = {
  "mostly of functions": [10_000, "symbol-dce,func.func(canonicalize,cse)"],
  "of whole modules": [100_000, "symbol-dce,canonicalize,cse"],
};

/**
 * A real log, repeated to the size.
 * @param {number} megabytes
 */
export function logFile(megabytes, kind = "mostly of functions") {
  const [ops, passes] = LOG_KINDS[kind];
  return cached(`passes-${ops}-${megabytes}MB.log`, () => {
    const command = 'mlir-opt-22 "$@" --mlir-print-ir-after-all -o /dev/null 2>&1';
    const words = [moduleFile("functions", ops), `--pass-pipeline=builtin.module(${passes})`];
    const run = execFileSync("sh", ["-c", command, "sh", ...words], { maxBuffer: 2 ** 30 });
    return Buffer.concat(Array(Math.ceil((megabytes * 1e6) / run.length)).fill(run));
  });
}

/** The page's examples, each with the pipeline that it shows. */
export function examples() {
  const folder = "www/examples";
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(".mlir"));
  const pipeline = (/** @type {string} */ path) =>
    readFileSync(path, "utf8").match(/^\/\/ pipeline: (.*)$/m)?.[1] ?? "";
  return paths.sort().map((path) => ({ path: `${folder}/${path}`, pipeline: pipeline(`${folder}/${path}`) }));
}

/**
 * The example with its regions at this depth repeated, to about this many ops. Undefined if they hold nothing.
 * @param {string} path
 * @param {number} depth
 * @param {number} ops
 */
export function repeatedFile(path, depth, ops) {
  const generic = execFileSync(OPSCOPE, ["opt", path, "--mlir-print-op-generic"], { encoding: "utf8" });
  const lines = (/** @type {number} */ count) => repeated(generic, depth, count).split("\n").length;
  const perCopy = lines(2) - lines(1);
  const name = `${path.replaceAll("/", "-")}-${depth}-${ops}.mlir`;
  return perCopy ? cached(name, () => repeated(generic, depth, Math.ceil(ops / perCopy))) : undefined;
}

/** Real models, unpacked, where the shared folder has them. */
export function sampleFiles() {
  const folder = `${SHARED}/samples`;
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.includes(".mlir")) : [];
  return names.map((name) =>
    name.endsWith(".gz")
      ? cached(name.slice(0, -3), () => gunzipSync(readFileSync(`${folder}/${name}`)))
      : `${folder}/${name}`,
  );
}
