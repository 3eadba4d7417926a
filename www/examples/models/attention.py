"""One attention block, and a small MLP."""

import jax
import jax.numpy as jnp


def attention(x, wq, wk, wv):
    q, k, v = x @ wq, x @ wk, x @ wv
    scores = q @ k.T / 8.0
    weights = jnp.exp(scores)
    weights /= weights.sum(1, keepdims=True)
    return weights @ v


def mlp(x, up, down):
    hidden = jax.nn.relu(x @ up)
    return hidden @ down


def block(x, wq, wk, wv, up, down):
    with jax.named_scope("attention"):
        x = x + attention(x, wq, wk, wv)
    with jax.named_scope("mlp"):
        return x + mlp(x, up, down)


# Prints the IR, with locations.
sizes = [(128, 64), *[(64, 64)] * 3, (64, 256), (256, 64)]
lowered = jax.jit(block).lower(*map(jnp.ones, sizes))
print(lowered.as_text(debug_info=True))
