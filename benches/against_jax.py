"""usage: against_jax.py. Lowers some models with JAX, and compares opscope's results and costs with JAX's own."""

import json
import os
import subprocess
import tempfile

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

OPSCOPE = os.environ.get("OPSCOPE", "target/release/opscope")
random = np.random.default_rng(1)


def weights(*shape):
    return (random.normal(size=shape) / np.sqrt(np.prod(shape[:-1]))).astype(np.float32)


def convolve(x, kernel, stride=1, groups=1):
    return lax.conv_general_dilated(
        x, kernel, (stride, stride), "SAME", dimension_numbers=("NHWC", "HWIO", "NHWC"), feature_group_count=groups
    )


def perceptron(layers, x):
    for layer in layers:
        x = jax.nn.relu(x @ layer)
    return jax.nn.log_softmax(x)


def residual_network(kernels, x):
    x = lax.reduce_window(
        jax.nn.relu(convolve(x, kernels[0], 2)), -jnp.inf, lax.max, (1, 3, 3, 1), (1, 2, 2, 1), "SAME"
    )
    for first, second in zip(kernels[1::2], kernels[2::2], strict=True):
        x = jax.nn.relu(x + convolve(jax.nn.relu(jax.nn.standardize(convolve(x, first), (0, 1, 2))), second))
    return x.mean((1, 2))


def separable_network(kernels, x):
    for depthwise, pointwise in zip(kernels[::2], kernels[1::2], strict=True):
        x = jax.nn.relu6(convolve(jax.nn.relu6(convolve(x, depthwise, 2, x.shape[-1])), pointwise))
    return x


def transformer(parameters, words):
    x = parameters[0][words]
    for qkv, up, down in parameters[1:]:
        q, k, v = (part.reshape(1, len(words), 4, -1) for part in jnp.split(jax.nn.standardize(x) @ qkv, 3, -1))
        x += jax.nn.dot_product_attention(q, k, v, is_causal=True).reshape(x.shape)
        x += jax.nn.gelu(jax.nn.standardize(x) @ up) @ down
    return x @ parameters[0].T


def recurrent_network(matrix, inputs):
    def step(state, x):
        update, fresh = jnp.split(jnp.concatenate([state, x], -1) @ matrix, 2, -1)
        state += jax.nn.sigmoid(update) * (jnp.tanh(fresh) - state)
        return state, state

    return lax.scan(step, jnp.zeros_like(inputs[0]), inputs)[1]


def gradient(model):
    return jax.grad(lambda *inputs: jnp.square(model(*inputs)).sum())


RESIDUAL = [weights(7, 7, 3, 16)] + [weights(3, 3, 16, 16) for _ in range(4)], weights(2, 32, 32, 3)
LAYERS = [[weights(64, 192), weights(64, 256), weights(256, 64)] for _ in range(2)]
TRANSFORMER = [weights(256, 64), *LAYERS], random.integers(0, 256, 32, np.int32)
SEPARABLE = (
    [weights(3, 3, 1, 8), weights(1, 1, 8, 32), weights(3, 3, 1, 32), weights(1, 1, 32, 64)],
    weights(1, 32, 32, 8) * 32,
)
MODELS = {
    "Perceptron": (perceptron, ([weights(784, 128), weights(128, 10)], weights(32, 784))),
    "Residual network": (residual_network, RESIDUAL),
    "Its gradient": (gradient(residual_network), RESIDUAL),
    "Separable convolutions": (separable_network, SEPARABLE),
    "Transformer": (transformer, TRANSFORMER),
    "Its gradient ": (gradient(transformer), TRANSFORMER),
    "Recurrent network, 20 rounds": (recurrent_network, (weights(64, 64), weights(20, 8, 32))),
}


def ask(*arguments):
    return json.loads(subprocess.run([OPSCOPE, *arguments, "--json"], check=True, stdout=subprocess.PIPE).stdout)


def compare(model, inputs, folder):
    lowered = jax.jit(model, keep_unused=True).lower(*inputs)
    path, arguments = f"{folder}/model.mlir", []
    with open(path, "w") as file:
        file.write(lowered.as_text())
    for index, leaf in enumerate(jax.tree.leaves(inputs)):
        np.save(f"{folder}/{index}.npy", leaf)
        arguments.append(f"--arg={folder}/{index}.npy")
    compiled = lowered.compile()
    pairs = zip(ask("run", path, *arguments)["results"], jax.tree.leaves(compiled(*inputs)), strict=True)
    error = max(np.abs(np.array(ours["values"]) - np.ravel(truth)).max() / np.abs(truth).max() for ours, truth in pairs)
    ours, theirs, memory = ask("cost", path), lowered.cost_analysis(), compiled.memory_analysis()
    held = memory.argument_size_in_bytes + memory.output_size_in_bytes + memory.temp_size_in_bytes
    flops = theirs["flops"] + theirs.get("transcendentals", 0)
    ratios = ours["flops"] / flops, ours["bytes"] / theirs["bytes accessed"], ours["peak_bytes"] / held
    return f"{ours['flops']:,}", f"{flops:,.0f}", *(f"{ratio:.3f}" for ratio in ratios), f"{error:.0e}"


if __name__ == "__main__":
    print("| Model | FLOPs | JAX's | Ratio | Bytes, ratio | Peak, ratio | Error of `run` |\n" + "| --- " * 7 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for name, (model, inputs) in MODELS.items():
            print("|", " | ".join([name.strip(), *compare(model, inputs, folder)]), "|", flush=True)
