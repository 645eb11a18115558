"""The networks as torch trains them, and their files."""

from itertools import pairwise

import numpy as np
import torch
from torch import nn

from training.compiled import Array, compiled


class Network(nn.Module):
    """A stack of linear layers, as it is trained."""

    def __init__(self, *sizes: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(nn.Linear(*pair) for pair in pairwise(sizes))

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        return self._finish(self.layers[0](inputs))

    def evaluate(self, inputs: Array, count: int) -> Array:
        """Evaluate the first `count` rows, quickly where each is much like the last."""
        first = self.layers[0]
        weight, bias = first.weight.detach().T.contiguous().numpy(), first.bias.detach().numpy()
        sums = np.empty((count, len(bias)), np.float32)
        add_changes(inputs, weight, bias, sums)
        with torch.no_grad():
            return self._finish(torch.from_numpy(sums)).numpy()

    def arrays(self, name: str) -> dict[str, Array]:
        return {f"{name}.{key}": value.numpy() for key, value in self.state_dict().items()}

    def load(self, name: str, stored: Array) -> None:
        for key, value in self.state_dict().items():
            value.copy_(torch.from_numpy(stored[f"{name}.{key}"]))

    def _finish(self, signal: torch.Tensor) -> torch.Tensor:
        for layer in self.layers[1:]:
            signal = layer(signal.relu_())
        return signal[:, 0]


@compiled
def add_changes(inputs: Array, weight: Array, bias: Array, sums: Array) -> None:
    for row in range(len(sums)):
        out, last = sums[row], sums[row - 1] if row else bias
        for unit in range(len(out)):
            out[unit] = last[unit]
        for index in range(len(weight)):
            change = inputs[row, index] - inputs[row - 1, index] if row else inputs[row, index]
            if change:
                for unit in range(len(out)):
                    out[unit] += change * weight[index, unit]
