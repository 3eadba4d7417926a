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

/**
 * A chain of TensorFlow ops, each with the attributes for its index.
 * @param {number} ops
 * @param {(index: number) => string} attributes
 */
function chainOfProducts(ops, attributes) {
  const line = (/** @type {number} */ index) =>
    `%v${index + 1} = "tf.Mul"(%v${index}, %v0) {${attributes(index)}} : (tensor<f32>, tensor<f32>) -> tensor<f32>\n`;
  return Array.from({ length: ops }, (_, index) => line(index)).join("");
}

/** @param {number} ops */
export function fileOfDevices(ops) {
  const body = () => chainOfProducts(ops, (index) => `device = "/job:worker/task:${index}/device:CPU:0"`);
  return cached(`devices-${ops}.mlir`, () => `func.func @main(%v0: tensor<f32>) {\n${body()}return\n}\n`);
}

/**
 * A TPU cluster in which every other op is to run on the host.
 * @param {number} hostOps
 */
export function fileOfHostOps(hostOps) {
  const devices = ["CPU", "TPU_SYSTEM", "TPU"].map((kind) => `"/job:worker/replica:0/task:0/device:${kind}:0"`);
  const body = () => chainOfProducts(2 * hostOps, (index) => (index % 2 ? "" : '_xla_outside_compilation = "0"'));
  return cached(
    `host-ops-${hostOps}.mlir`,
    () => `module attributes {tf.devices = [${devices}]} {
func.func @main(%v0: tensor<f32>) -> tensor<f32> {
%r = "tf_device.cluster"() ({\n${body()}tf_device.return %v${2 * hostOps} : tensor<f32>
}) {num_cores_per_replica = 1, topology = "", device_assignment = []} : () -> tensor<f32>
return %r : tensor<f32>\n}\n}\n`,
  );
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
