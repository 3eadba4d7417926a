"""usage: transformer.py TOKENS WIDTH. Prints the seconds that NumPy takes for the forward pass of benches/models.js."""

import os
import sys
import timeit

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"  # opscope has one thread.
import numpy as np

LAYERS, HEADS, WORDS = 6, 4, 256
tokens, width = map(int, sys.argv[1:])
random = np.random.default_rng(1)


def weights(*shape):
    return random.uniform(-1, 1, shape).astype(np.float32)


def norm(x, gain):
    return gain * (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-5)


def forward(embed, layers, words):
    x = (words[:, None] == np.arange(WORDS)).astype(np.float32) @ embed
    for first, second, qkv, out, up, down in layers:
        q, k, v = (part.reshape(tokens, HEADS, -1).swapaxes(0, 1) for part in np.split(norm(x, first) @ qkv, 3, -1))
        scores = np.where(np.tri(tokens, dtype=bool), q @ k.swapaxes(1, 2) / (width / HEADS) ** 0.5, np.float32(-1e9))
        odds = np.exp(scores - scores.max(-1, keepdims=True))
        x = x + (odds / odds.sum(-1, keepdims=True) @ v).swapaxes(0, 1).reshape(tokens, width) @ out
        h = norm(x, second) @ up
        x = x + h * (0.5 * (1 + np.tanh(0.7978846 * (h + 0.044715 * (h * h * h))))) @ down
    return x @ embed.T


shapes = [[width], [width], [width, 3 * width], [width, width], [width, 4 * width], [4 * width, width]]
inputs = (
    weights(WORDS, width),
    [[weights(*shape) for shape in shapes] for _ in range(LAYERS)],
    random.integers(0, 4, tokens),
)
assert forward(*inputs).dtype == np.float32
print(min(timeit.repeat(lambda: forward(*inputs), number=1, repeat=10)))
