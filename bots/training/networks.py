"""The networks as torch trains them, and their files."""

from itertools import pairwise

import numpy as np
import torch
from torch import nn

from training.compiled import Array, compiled

CHUNK = 512
"""So many rows stay in the processor's cache between layers."""
HAS_BFLOAT16 = torch.cpu.get_capabilities().get("avx512_bf16", False)
"""A processor that has it multiplies matrices twice as fast. Others only emulate it."""


class Network(nn.Module):
    """A stack of linear layers, as it is trained."""

    def __init__(self, *sizes: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(nn.Linear(*pair) for pair in pairwise(sizes))

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        with torch.autocast("cpu", enabled=HAS_BFLOAT16):
            return self._finish(self.layers[0](inputs))

    def evaluate(self, inputs: Array, count: int) -> Array:
        """Evaluate the first `count` rows, quickly where each is much like the last."""
        first = self.layers[0]
        weight, bias = first.weight.detach().T.contiguous().numpy(), first.bias.detach().numpy()
        changed, changes = (
            np.zeros(len(weight) + 4, np.int64),
            np.zeros(len(weight) + 4, np.float32),
        )
        sums, values = np.zeros((CHUNK, len(bias)), np.float32), np.empty(count, np.float32)
        with torch.no_grad(), torch.autocast("cpu", enabled=HAS_BFLOAT16):
            for start in range(0, count, CHUNK):
                add_changes(inputs[start:], weight, bias, sums[: count - start], changed, changes)
                # Every chunk has one shape, since each new shape takes a new kernel.
                worths = self._finish(torch.from_numpy(sums)).numpy()
                values[start : start + CHUNK] = worths[: count - start]
        return values

    def arrays(self, name: str) -> dict[str, Array]:
        return {f"{name}.{key}": value.numpy() for key, value in self.state_dict().items()}

    def load(self, name: str, stored: Array) -> None:
        """Take stored weights. Those of a smaller table serve for the first inputs."""
        for key, value in self.state_dict().items():
            given = torch.from_numpy(stored[f"{name}.{key}"])
            value.zero_()[..., : given.shape[-1]] = given

    def _finish(self, signal: torch.Tensor) -> torch.Tensor:
        _, *hidden, last = self.layers
        for layer in hidden:
            signal = layer(signal.relu_())
        with torch.autocast("cpu", enabled=False):  # Close moves differ in the last digits.
            return last(signal.relu_().float())[:, 0]


@compiled
def add_changes(
    inputs: Array, weight: Array, bias: Array, sums: Array, changed: Array, changes: Array
) -> None:
    """Work out each row's first layer from the last row's, four changed inputs at a time."""
    for row in range(len(sums)):
        new, old, count = inputs[row], inputs[max(0, row - 1)], 0
        for index in range(len(new)):
            changed[count], changes[count] = index, new[index] - old[index] if row else new[index]
            count += changes[count] != 0
        changes[count] = changes[count + 1] = changes[count + 2] = 0
        out, last = sums[row], sums[row - 1] if row else bias
        for unit in range(len(out)):
            out[unit] = last[unit]
        for at in range(0, count, 4):
            a, b, c, d = changes[at], changes[at + 1], changes[at + 2], changes[at + 3]
            p, q = weight[changed[at]], weight[changed[at + 1]]
            r, s = weight[changed[at + 2]], weight[changed[at + 3]]
            for unit in range(len(out)):
                out[unit] += a * p[unit] + b * q[unit] + c * r[unit] + d * s[unit]


class Muon:
    """Gradient descent with momentum, in which each matrix's step is made nearly orthogonal.

    torch has one, but it works in bfloat16, which most CPUs only emulate.
    """

    def __init__(self, matrices: list[torch.Tensor]) -> None:
        self._momenta = {matrix: torch.zeros_like(matrix) for matrix in matrices}

    @torch.no_grad()
    def step(self, rate: float, decay: float) -> None:
        for matrix, momentum in self._momenta.items():
            step = matrix.grad.lerp(momentum.lerp_(matrix.grad, 0.05), 0.95)
            step /= step.norm() + 1e-9
            for _ in range(4):  # The Newton-Schulz iteration.
                square = step @ step.T
                step = step.addmm(
                    square.addmm(square, square, beta=-4.775, alpha=2.0315), step, beta=3.4445
                )
            matrix.mul_(1 - rate * decay).sub_(step, alpha=0.2 * rate * step.shape[1] ** 0.5)
            matrix.grad = None
