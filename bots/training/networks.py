"""The networks as torch trains them, and their files."""

from itertools import pairwise

import numpy as np
import torch
from torch import nn

from cabo_bots.builtin.expert.features import OWN_WIDTH, RIVAL_WIDTH
from training.compiled import compiled
from training.flat_game import Array

WIDTHS = (OWN_WIDTH, RIVAL_WIDTH)
FIRST_WIDTHS = (168, 88)
"""Of weights that do not state theirs."""


class Network(nn.Module):
    """A stack of linear layers, as it is trained."""

    def __init__(self, *sizes: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(nn.Linear(*pair) for pair in pairwise(sizes))

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        return self._finish(self.layers[0](inputs))

    def judge(self, inputs: Array, count: int) -> Array:
        """The same for the first `count` rows, but quicker where each is much like the last."""
        first = self.layers[0]
        weight, bias = first.weight.detach().T.contiguous().numpy(), first.bias.detach().numpy()
        sums = np.empty((count, len(bias)), np.float32)
        add_changes(inputs, weight, bias, sums)
        with torch.no_grad():
            return self._finish(torch.from_numpy(sums)).numpy()

    def arrays(self, name: str) -> dict[str, Array]:
        return {f"{name}.{key}": value.numpy() for key, value in self.state_dict().items()}

    def load(self, name: str, stored: Array) -> None:
        """Inputs that the stored network lacks start with no effect."""
        for key, value in self.state_dict().items():
            array = stored[f"{name}.{key}"]
            if f"{name}.{key}" == "value.layers.0.weight":
                array = widened(array, *stored.get("widths", FIRST_WIDTHS))
            value.zero_()[..., : array.shape[-1]] = torch.from_numpy(array)

    def _finish(self, signal: torch.Tensor) -> torch.Tensor:
        for layer in self.layers[1:]:
            signal = layer(signal.relu_())
        return signal[:, 0]


def widened(weight: Array, own: int, rival: int) -> Array:
    """New inputs go at the end of my block and of each rival's."""
    mine, *theirs = np.split(weight, range(own, weight.shape[1], rival), axis=1)
    blocks = [(mine, OWN_WIDTH), *((block, RIVAL_WIDTH) for block in theirs)]
    return np.hstack(
        [np.pad(block, ((0, 0), (0, wide - block.shape[1]))) for block, wide in blocks]
    )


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
