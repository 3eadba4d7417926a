// Models of any depth, in the forms that TensorFlow and JAX export.

/** A residual network whose weights are variables. It has no locations. */
export function residualNetwork(blocks) {
  const [image, filter, variable] = ["tensor<1x56x56x64xf32>", "tensor<3x3x64x64xf32>", "tensor<*x!tf_type.resource>"];
  const parameters = [`%x0: ${image}`];
  const lines = [];
  const convolve = (input, name) => {
    parameters.push(`%var_${name}: ${variable}`);
    lines.push(
      `%filter_${name} = "tf.ReadVariableOp"(%var_${name}) : (${variable}) -> ${filter}`,
      `%${name} = "tf.Conv2D"(${input}, %filter_${name}) {padding = "SAME", strides = [1, 1, 1, 1]} : (${image}, ${filter}) -> ${image}`,
    );
  };
  for (let n = 0; n < blocks; n++) {
    convolve(`%x${n}`, `first${n}`);
    lines.push(`%active${n} = "tf.Relu"(%first${n}) : (${image}) -> ${image}`);
    convolve(`%active${n}`, `second${n}`);
    lines.push(
      `%sum${n} = "tf.AddV2"(%x${n}, %second${n}) : (${image}, ${image}) -> ${image}`,
      `%x${n + 1} = "tf.Relu"(%sum${n}) : (${image}) -> ${image}`,
    );
  }
  const text = `func.func @main(${parameters.join(", ")}) -> ${image} {\n${lines.join("\n")}\nreturn %x${blocks} : ${image}\n}`;
  return { name: "residual.mlir", text };
}

/** Layers of two name scopes, each with a weight and a call. Odd layers are on another device. */
export function layeredModel(layers) {
  const type = "tensor<64x64xf32>";
  const parameters = [`%x0: ${type} loc("x")`];
  const lines = [];
  for (let n = 0; n < 2 * layers; n++) {
    const [layer, scope] = [n >> 1, ["attention", "mlp"][n % 2]];
    const at = (op) => `loc("jit(forward)/layer${layer}/${scope}/${op}")`;
    parameters.push(`%w${n}: ${type} loc("layers[${layer}].${scope}")`);
    lines.push(
      `%normal${n} = func.call @normalize(%x${n}) : (${type}) -> ${type} ${at("jit(normalize)")}`,
      `%product${n} = stablehlo.dot_general %normal${n}, %w${n}, contracting_dims = [1] x [0] : (${type}, ${type}) -> ${type} ${at("dot_general")}`,
      `%active${n} = stablehlo.${["exponential", "tanh"][n % 2]} %product${n} {device = "gpu${layer % 2}"} : ${type} ${at("activation")}`,
      `%x${n + 1} = stablehlo.add %x${n}, %active${n} : ${type} ${at("add")}`,
    );
  }
  const text = `func.func @main(${parameters.join(", ")}) -> ${type} {\n${lines.join("\n")}\nreturn %x${2 * layers} : ${type}\n}
func.func private @normalize(%v: ${type}) -> ${type} {
  %root = stablehlo.rsqrt %v : ${type}
  %scaled = stablehlo.multiply %v, %root : ${type}
  return %scaled : ${type}
}`;
  return { name: "layers.mlir", text };
}

/** A chain, and a second one that uses each of its values in reverse, as a backward pass does. */
export function trainingStep(ops) {
  const [type, half] = ["tensor<32x64xf32>", ops / 2];
  const line = (_, n) =>
    n < half
      ? `%v${n + 1} = stablehlo.tanh %v${n} : ${type}`
      : `%v${n + 1} = stablehlo.multiply %v${n}, %v${ops - n - 1} : ${type}`;
  const lines = Array.from({ length: ops }, line);
  const text = `func.func @step(%v0: ${type}) -> ${type} {\n${lines.join("\n")}\nreturn %v${ops} : ${type}\n}`;
  return { name: "training.mlir", text };
}
