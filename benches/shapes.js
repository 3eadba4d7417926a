// Valid modules of any size, in shapes that each strain a different part of the engine.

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
};

export const shapes = Object.keys(SHAPES);

/**
 * @param {string} shape
 * @param {number} ops
 */
export const generate = (shape, ops) => `${SHAPES[shape](ops)}\n`;
