// Scalar loops in the interpreter, beside xDSL's.

import { execFileSync } from "node:child_process";
import { cached } from "./inputs.js";
import { judged, measure, OPSCOPE, row, table, times } from "./measure.js";

const XDSL_RUN = process.env.XDSL_RUN ?? ".tools/venv/bin/xdsl-run";
const [OUR_ROUNDS, THEIR_ROUNDS] = [20_000_000, 40_000];

/** @param {string} body Makes %next from %i and %x. */
const counted = (body) => `%r = scf.for %i = %zero to %n step %one iter_args(%x = %one) -> (i64) : i64 {
    ${body}
    scf.yield %next : i64
  }
  func.return %r : i64`;

const SQUARE = `%square = arith.muli %i, %i : i64
    %mixed = arith.xori %square, %x : i64
    %next = arith.addi %mixed, %one : i64`;

/** The body of a function of %n, for each kind of loop. */
const LOOPS = {
  integers: counted(SQUARE),
  floats: `%a = arith.constant 0.999 : f64
  %r = scf.for %i = %zero to %n step %one iter_args(%x = %a) -> (f64) : i64 {
    %scaled = arith.mulf %x, %a : f64
    %next = arith.addf %scaled, %a : f64
    scf.yield %next : f64
  }
  func.return %n : i64`,
  conditions: counted(`%bit = arith.andi %i, %one : i64
    %is_odd = arith.cmpi ne, %bit, %zero : i64
    %next = scf.if %is_odd -> (i64) {
      %sum = arith.addi %x, %i : i64
      scf.yield %sum : i64
    } else {
      %difference = arith.subi %x, %one : i64
      scf.yield %difference : i64
    }`),
  branches: `cf.br ^head(%zero, %one : i64, i64)
^head(%i: i64, %x: i64):
  ${SQUARE}
  %j = arith.addi %i, %one : i64
  %goes_on = arith.cmpi slt, %j, %n : i64
  cf.cond_br %goes_on, ^head(%j, %next : i64, i64), ^end
^end:
  func.return %next : i64`,
  calls: counted("%next = func.call @add(%x, %i) : (i64, i64) -> i64"),
};

/** @param {string} body */
const program = (body) => `func.func @add(%a: i64, %b: i64) -> i64 {
  %sum = arith.addi %a, %b : i64
  func.return %sum : i64
}
func.func @main(%n: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  ${body}
}
`;

/**
 * Nanoseconds for a round: the time of many, less that of one.
 * @param {(rounds: number) => string[]} command
 * @param {number} rounds
 */
function perRound(command, rounds) {
  const [few, many] = measure(command(1), command(rounds));
  return typeof few === "string" || typeof many === "string"
    ? Number.NaN
    : ((many.seconds - few.seconds) / rounds) * 1e9;
}

/** @param {string[]} command */
const resultOf = ([program, ...words]) => execFileSync(program, words, { encoding: "utf8" }).match(/-?\d+/)?.[0];

export function scalarLoops() {
  table("Scalar loops", "Target: 100× as fast as xDSL's interpreter.", ["A round of", "opscope", "xDSL", "Speed-up"]);
  for (const [name, body] of Object.entries(LOOPS)) {
    const file = cached(`loop-${name}.mlir`, () => program(body));
    /** @param {number} rounds */
    const ours = (rounds) => [OPSCOPE, "run", file, `--arg=${rounds}`];
    /** @param {number} rounds */
    const theirs = (rounds) => [XDSL_RUN, file, "--verbose", `--args=${rounds} : i64`];
    if (resultOf(ours(100)) !== resultOf(theirs(100))) throw new Error(`the results of ${file} differ`);
    const [fast, slow] = [perRound(ours, OUR_ROUNDS), perRound(theirs, THEIR_ROUNDS)];
    row(
      name,
      `${fast.toFixed(0)} ns`,
      Number.isNaN(slow) ? "does not finish" : `${(slow / 1000).toFixed(0)} µs`,
      judged(times(slow / fast), slow / fast >= 100),
    );
  }
}
