// Valid modules of any size, in shapes that each strain a different part of the engine.

import { createHash } from "node:crypto";

/**
 * @param {number} count
 * @param {(index: number) => string} line
 */
const repeat = (count, line) => Array.from({ length: Math.max(1, Math.floor(count)) }, (_, i) => line(i)).join("\n");

/**
 * Defines `%{name}1` to `%{name}{count}` from `%{name}0`, with some work for folding and for CSE.
 * @param {string} name
 * @param {number} count
 */
const chain = (name, count) =>
  repeat(count, (i) => {
    const [last, earlier] = [`%${name}${i}`, `%${name}${Math.max(0, i - 1)}`];
    const ops = [`muli ${last}, %a`, `muli ${earlier}, %a`, `addi ${last}, ${earlier}`, `xori ${last}, %a`];
    return `  %${name}${i + 1} = arith.${i % 16 === 15 ? `addi ${last}, %zero` : ops[i % 4]} : i32`;
  });

const ZERO = "  %zero = arith.constant 0 : i32";
const TENSOR = "tensor<16x64xf32>";
const window = (/** @type {number} */ i) => `memref<${i + 1}x8xf32, strided<[8, 1], offset: ${i + 1}>>`;
const megabyte = (/** @type {number} */ seed) =>
  createHash("shake128", { outputLength: 1 << 20 })
    .update(`${seed}`)
    .digest("hex")
    .toUpperCase();

/** @type {Record<string, (ops: number) => string>} */
const SHAPES = {
  functions: (ops) =>
    repeat(
      ops / 200,
      (i) => `func.func @f${i}(%a: i32, %x0: i32, %from: index, %to: index) -> i32 {\n${ZERO}\n${chain("x", 96)}
  %total = scf.for %i = %from to %to step %to iter_args(%y0 = %x96) -> (i32) {
  %z0 = arith.muli %x96, %x0 : i32\n${chain("z", 24)}\n${chain("y", 74)}
  %next = arith.addi %y74, %z24 : i32\n  scf.yield %next : i32\n  }\n  return %total : i32\n}`,
    ),
  flat: (ops) => `func.func @f(%a: i32, %x0: i32) -> i32 {\n${ZERO}\n${chain("x", ops)}\n  return %x${ops} : i32\n}`,
  fanout: (ops) => `func.func @f(%a: i32, %x0: i32) -> i32 {
${repeat(ops, (i) => `  %x${i + 1} = arith.${i % 3 ? "addi" : "muli"} %a, %x${i} : i32`)}\n  return %x${ops} : i32\n}`,
  blocks: (ops) => `func.func @f(%a: i32) -> i32 {\n  cf.br ^top0(%a : i32)
${repeat(
  ops / 4,
  (i) => `^top${i}(%x${i}: i32):\n  %more${i} = arith.cmpi ult, %x${i}, %a : i32
  cf.cond_br %more${i}, ^side${i}, ^top${i + 1}(%x${i} : i32)
^side${i}:\n  %y${i} = arith.muli %x${i}, %a : i32\n  cf.br ^top${i + 1}(%y${i} : i32)`,
)}\n^top${Math.floor(ops / 4)}(%last: i32):\n  return %last : i32\n}`,
  tf: (ops) => `func.func @f(%x0: ${TENSOR}) -> ${TENSOR} {
${repeat(
  ops,
  (i) =>
    `  %x${i + 1} = "tf.${i % 3 ? "AddV2" : "Mul"}"(%x${i}, %x${i - (i % 5)}) {device = "/CPU:${(i >> 6) & 1}"}` +
    ` : (${TENSOR}, ${TENSOR}) -> ${TENSOR}`,
)}\n  return %x${ops} : ${TENSOR}\n}`,
  locations: (ops) => `func.func @f(%x0: f32) -> f32 {
${repeat(ops, (i) => `  %x${i + 1} = arith.mulf %x${i}, %x${i - (i % 7)} : f32 loc(#loc${3 * i + 2})`)}
  return %x${ops} : f32\n}
${repeat(
  ops,
  (i) => `#loc${3 * i} = loc("net/block_${i % 89}.py":${i}:4 to :${8 + (i % 60)})
#loc${3 * i + 1} = loc(callsite(#loc${3 * i} at #loc${3 * ((i * 7919) % (i + 1))}))
#loc${3 * i + 2} = loc("jit(f)/block${i >> 7}/mul${i}"(#loc${3 * i + 1}))`,
)}`,
  types: (ops) => `func.func @f(%x0: ${window(0)}) {
${repeat(
  ops,
  (i) =>
    `  %x${i + 1} = "shop.slide"(%x${i}) {by = affine_map<(d0, d1) -> (d0 * ${i + 2}, d1 + ${i})>}` +
    ` : (${window(i)}) -> ${window(i + 1)}`,
)}\n  return\n}`,
  resources: (ops) => `func.func @f() {
${repeat(ops / 2000, (i) => `  %w${i} = arith.constant dense_resource<w${i}> : tensor<262144xf32>`)}\n  return\n}
{-#\n  dialect_resources: {\n    builtin: {
${repeat(ops / 2000, (i) => `${i ? "," : ""}w${i}: "0x04000000${megabyte(i)}"`)}\n    }\n  }\n#-}`,
};

/** Those whose lines do not repeat, as in what compilers print. They have no work for passes. */
export const variedShapes = ["locations", "types", "resources"];
export const shapes = Object.keys(SHAPES).filter((shape) => !variedShapes.includes(shape));

/**
 * @param {string} shape
 * @param {number} ops
 */
export const generate = (shape, ops) => `${SHAPES[shape](ops)}\n`;
