// A transformer's forward pass in the interpreter, beside the same in NumPy.

import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { cached } from "./inputs.js";
import { judged, measure, OPSCOPE, row, table, time, times } from "./measure.js";

const PYTHON = process.env.PYTHON ?? ".tools/venv/bin/python";
const SAMPLE = "../shared/samples/transformer.stablehlo.mlir";
const [LAYERS, HEADS, WORDS] = [6, 4, 256];

/** @typedef {{ name: string, shape: number[], element: string }} Value */

/** @param {Omit<Value, "name">} value */
const typeOf = ({ shape, element }) => `tensor<${[...shape, element].join("x")}>`;

/** Writes the ops of one StableHLO function. */
class Builder {
  /** @type {string[]} */ lines = [];
  /** @type {string[]} */ parameters = [];

  /** @param {number[]} shape */
  parameter(shape, element = "f32") {
    const value = { name: `%arg${this.parameters.length}`, shape, element };
    this.parameters.push(`${value.name}: ${typeOf(value)}`);
    return value;
  }

  /**
   * @param {string} text The op up to its types, with `$` for its operands.
   * @param {Value[]} operands
   */
  op(text, operands, shape = operands[0].shape, element = "f32") {
    const value = { name: `%${this.lines.length}`, shape, element };
    const types = operands.length ? `(${operands.map(typeOf).join(", ")}) -> ${typeOf(value)}` : typeOf(value);
    const names = operands.map(({ name }) => name).join(text.startsWith("reduce") ? " init: " : ", ");
    this.lines.push(`  ${value.name} = stablehlo.${text.replace("$", names)} : ${types}`);
    return value;
  }

  /** @param {number} number */
  constant(number) {
    return this.op(`constant dense<${number.toExponential(8)}>`, [], []);
  }

  /**
   * @param {Value} value
   * @param {number[]} shape
   * @param {number[]} axes
   */
  spread(value, shape, axes) {
    return this.op(`broadcast_in_dim $, dims = [${axes}]`, [value], shape, value.element);
  }

  /**
   * @param {string} name
   * @param {Value} lhs
   * @param {Value | number} rhs A number, or a tensor with the first axes of `lhs`.
   */
  zip(name, lhs, rhs) {
    const other = typeof rhs === "number" ? this.constant(rhs) : rhs;
    const isSmaller = other.shape.length < lhs.shape.length;
    return this.op(`${name} $`, [lhs, isSmaller ? this.spread(other, lhs.shape, [...other.shape.keys()]) : other]);
  }

  /** @param {Value} value */
  reduceRows(value, name = "add", first = 0) {
    const text = `reduce($) applies stablehlo.${name} across dimensions = [${value.shape.length - 1}]`;
    return this.op(text, [value, this.constant(first)], value.shape.slice(0, -1));
  }

  /**
   * @param {Value} lhs
   * @param {Value} rhs
   */
  matmul(lhs, rhs, summed = 0) {
    return this.op(
      `dot_general $, contracting_dims = [1] x [${summed}]`,
      [lhs, rhs],
      [lhs.shape[0], rhs.shape[1 - summed]],
    );
  }

  /**
   * @param {string} direction
   * @param {Value} column Integers, one for each row, which are compared with the number of each column.
   * @param {number} columns
   */
  marks(direction, column, columns) {
    const shape = [column.shape[0], columns];
    const operands = [this.spread(column, shape, [0]), this.op("iota dim = 1", [], shape, "i32")];
    return this.op(`compare ${direction}, $`, operands, shape, "i1");
  }
}

/**
 * @param {number} tokens
 * @param {number} width
 */
function transformer(tokens, width) {
  const b = new Builder();
  const [head, pairs] = [width / HEADS, [HEADS, tokens, tokens]];
  /** @param {Value} x */
  const norm = (x) => {
    const centred = b.zip("subtract", x, b.zip("divide", b.reduceRows(x), width));
    const variance = b.zip("divide", b.reduceRows(b.zip("multiply", centred, centred)), width);
    const scaled = b.zip("multiply", centred, b.spread(b.parameter([width]), x.shape, [1]));
    return b.zip("multiply", scaled, b.op("rsqrt $", [b.zip("add", variance, 1e-5)]));
  };
  const embed = b.parameter([WORDS, width]);
  let x = b.matmul(b.op("convert $", [b.marks("EQ", b.parameter([tokens], "i32"), WORDS)]), embed);
  for (let layer = 0; layer < LAYERS; layer++) {
    const all = b.matmul(norm(x), b.parameter([width, 3 * width]));
    const [q, k, v] = [0, width, 2 * width].map((start) => {
      const part = b.op(`slice $ [0:${tokens}, ${start}:${start + width}]`, [all], x.shape);
      return b.op("reshape $", [part], [tokens, HEADS, head]);
    });
    const likeness = b.op("dot_general $, batching_dims = [1] x [1], contracting_dims = [2] x [2]", [q, k], pairs);
    const isPast = b.spread(b.marks("GE", b.op("iota dim = 0", [], [tokens], "i32"), tokens), pairs, [1, 2]);
    const scores = b.op("select $", [
      isPast,
      b.zip("divide", likeness, head ** 0.5),
      b.spread(b.constant(-1e9), pairs, []),
    ]);
    const odds = b.op("exponential $", [b.zip("subtract", scores, b.reduceRows(scores, "maximum", -3e38))]);
    const mixing = [v, b.zip("divide", odds, b.reduceRows(odds))];
    const mixed = b.op("dot_general $, batching_dims = [1] x [0], contracting_dims = [0] x [2]", mixing, [
      HEADS,
      head,
      tokens,
    ]);
    const joined = b.op("reshape $", [b.op("transpose $, dims = [2, 0, 1]", [mixed], v.shape)], x.shape);
    x = b.zip("add", x, b.matmul(joined, b.parameter([width, width])));
    const h = b.matmul(norm(x), b.parameter([width, 4 * width]));
    const cubic = b.zip("add", h, b.zip("multiply", b.zip("multiply", b.zip("multiply", h, h), h), 0.044715));
    const gate = b.zip("multiply", b.zip("add", b.op("tanh $", [b.zip("multiply", cubic, 0.7978846)]), 1), 0.5);
    x = b.zip("add", x, b.matmul(b.zip("multiply", h, gate), b.parameter([4 * width, width])));
  }
  const logits = b.matmul(x, embed, 1);
  const end = `  return ${logits.name} : ${typeOf(logits)}\n}\n`;
  return [`func.func @main(${b.parameters.join(", ")}) -> ${typeOf(logits)} {`, ...b.lines, end].join("\n");
}

/**
 * The module with a function `@repeat`, which takes a count and then calls `@main` that often.
 * @param {string} text
 */
function repeated(text) {
  const head = /** @type {RegExpMatchArray} */ (text.match(/^.*func\.func (?:public )?@main\(.*$/m));
  const inputs = [...head[0].matchAll(/(%arg\d+): (tensor<\w+>)/g)];
  const [parameters, names, types] = [0, 1, 2].map((group) => inputs.map((input) => input[group]).join(", "));
  const repeat = `func.func @repeat(%count: index, ${parameters}) {
  affine.for %round = 0 to %count { %r = func.call @main(${names}) : (${types}) -> ${head[0].match(/-> \(?(tensor<\w+>)/)?.[1]} }
  return
}
`;
  return text.slice(0, head.index) + repeat + text.slice(head.index);
}

export function models() {
  const target = "Target: a forward pass within 10× of NumPy's on one thread.";
  table("Running a transformer", target, ["Model", "Whole command", "A pass", "NumPy's", "Ratio"]);
  for (const [tokens, width, rounds] of [
    [32, 64, 50],
    [256, 256, 4],
  ]) {
    const isSample = tokens === 32 && existsSync(SAMPLE);
    const make = () => repeated(isSample ? readFileSync(SAMPLE, "utf8") : transformer(tokens, width));
    const path = cached(`repeated-transformer-${isSample ? "sample" : tokens}.mlir`, make);
    const command = [OPSCOPE, "run", path, "--entry=repeat", "--seed=1", "--fuel=100000000000"];
    // The difference leaves out reading the file and drawing the weights, as NumPy's time does.
    const [once, often] = measure([...command, "--arg=1"], [...command, `--arg=${rounds + 1}`]);
    const ours =
      typeof once === "string" || typeof often === "string" ? Number.NaN : (often.seconds - once.seconds) / rounds;
    const peer = spawnSync(PYTHON, ["benches/transformer.py", `${tokens}`, `${width}`], { encoding: "utf8" });
    const theirs = peer.status === 0 ? Number(peer.stdout) : Number.NaN;
    const passes = [ours, theirs].map((seconds) =>
      Number.isNaN(seconds) ? "fails" : `${(1000 * seconds).toFixed(1)} ms`,
    );
    const name = `${isSample ? "The sample" : "Generated"}: ${tokens} tokens, width ${width}`;
    row(name, time(once), ...passes, judged(times(ours / theirs), ours / theirs <= 10));
  }
}
