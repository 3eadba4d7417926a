// The files that the benchmarks read, made once under target/bench.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { generate } from "./shapes.js";

const FOLDER = "target/bench";
const SHARED = "../shared";
const SHARED_GENERATOR = `${SHARED}/bench/generate`;

export const generatorName = existsSync(SHARED_GENERATOR) ? SHARED_GENERATOR : "benches/shapes.js";

/**
 * @param {string} name
 * @param {() => string | Buffer} make
 */
function cached(name, make) {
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

/** @param {number} megabytes */
export function moduleOfSize(megabytes) {
  const bytesPerOp = readFileSync(moduleFile("functions", 10_000)).length / 10_000;
  return moduleFile("functions", Math.round((megabytes * 1e6) / bytesPerOp / 1000) * 1000);
}

/**
 * A real log of dumps of functions and of modules, repeated to the size.
 * @param {number} megabytes
 */
export function logFile(megabytes) {
  return cached(`passes-${megabytes}MB.log`, () => {
    const pipeline = "--pass-pipeline=builtin.module(symbol-dce,func.func(canonicalize,cse))";
    const command = 'mlir-opt-22 "$@" --mlir-print-ir-after-all -o /dev/null 2>&1';
    const run = execFileSync("sh", ["-c", command, "sh", moduleFile("functions", 10_000), pipeline], {
      maxBuffer: 2 ** 30,
    });
    return Buffer.concat(Array(Math.ceil((megabytes * 1e6) / run.length)).fill(run));
  });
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
