"""The trained weights, and the arithmetic that runs them."""

from functools import cache
from pathlib import Path
from typing import cast

import numpy as np

from cabo_bots.builtin.expert.profiles import Floats

POINTS = 10
"""The network's output is in tens of points."""


class Network:
    """Values positions, and holds the weights by which players and hidden cards are read."""

    def __init__(self, path: Path, name: str = "value") -> None:
        with np.load(path) as stored:
            self.odds = cast(Floats, stored["odds"].astype(np.float32).data)
            self.sign_weights: Floats = stored["signs"].tolist()
            keys = sorted(key for key in stored if key.startswith(f"{name}."))
            arrays = [stored[key].astype(np.float32) for key in keys]
        self._layers = [(bias, weight.T.copy()) for bias, weight in zip(arrays[::2], arrays[1::2])]

    def worth(self, positions: list[Floats]) -> Floats:
        """Evaluate the features, in points. A smaller table uses the network's first inputs."""
        # Row by row: one large product would start threads, which crawl on a busy machine.
        signal = np.array(positions, np.float32)[:, None]
        for depth, (bias, weight) in enumerate(self._layers):
            signal = (np.maximum(signal, 0) if depth else signal) @ weight[: signal.shape[2]] + bias
        worths: Floats = (POINTS * signal[:, 0, 0]).tolist()
        return worths


@cache
def network_for(players: int, name: str = "value") -> Network:
    """Load a network. The one named "standing" judges the totals between rounds."""
    return Network(Path(__file__).with_name("duel.npz" if players == 2 else "crowd.npz"), name)
