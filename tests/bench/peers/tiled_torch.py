"""Usage: BEFORE AFTER OUTPUT MODEL. Maps with default PyTorch, in 512 tiles that overlap by 15%."""

import sys
from typing import Any

import torch
from network import Network
from tiling import map_pair


def main(before: str, after: str, output: str, model: str) -> None:
    torch.set_grad_enabled(False)
    network = Network(model)
    mean, deviation = (
        torch.tensor([level[key] for level in network.model["levels"]])[:, None, None] for key in ("mean", "deviation")
    )

    def score(pixels: Any) -> Any:
        return network([(date - mean) / deviation for date in torch.from_numpy(pixels).chunk(2, 1)]).numpy()

    map_pair(before, after, output, score, 512, 38)


if __name__ == "__main__":
    main(*sys.argv[1:])
