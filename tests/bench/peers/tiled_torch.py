"""Map a pair with a Fewmap model the usual way in Python: GDAL, default PyTorch, 512 tiles that overlap by 15%."""

import json
import sys
from typing import Any

import numpy as np
import torch
from osgeo import gdal
from safetensors import safe_open
from torch.nn import functional

TILE = 512
MARGIN = 38


class Network:
    """The graph in a model file, run by PyTorch."""

    def __init__(self, path: str) -> None:
        with safe_open(path, "pt") as file:
            self.model = json.loads(file.metadata()["fewmap"])
            self.tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118

    def convolve(self, node: Any, x: torch.Tensor) -> torch.Tensor:
        weights, bias = self.tensors[node["weights"] + ".weight"], self.tensors.get(node["weights"] + ".bias")
        y = functional.conv2d(x, weights, bias, node["stride"], node["kernel"] // 2)
        parts = ("running_mean", "running_var", "weight", "bias")
        return functional.batch_norm(y, *(self.tensors[f"{node['norm']}.{p}"] for p in parts)) if node["norm"] else y

    def __call__(self, dates: list[torch.Tensor]) -> torch.Tensor:
        results: list[torch.Tensor] = []
        for node in self.model["graph"]["nodes"]:
            inputs = [results[i] for i in node["inputs"]]
            if node["op"] == "input":
                y = dates.pop(0)
            elif node["op"] == "conv":
                y = self.convolve(node, torch.cat(inputs, 1) if len(inputs) > 1 else inputs[0])
                y = y.add_(results[node["add"]]) if node["add"] >= 0 else y
            elif node["op"] == "max_pool":
                y = functional.max_pool2d(inputs[0], 3, 2, 1)
            elif node["op"] == "abs_diff":
                y = (inputs[0] - inputs[1]).abs_()
            else:
                y = functional.interpolate(inputs[0], scale_factor=node["stride"], mode=node["op"])
            results.append(y.relu_() if node["relu"] else y)
        return results[-1]


def spans(length: int) -> list[tuple[int, int]]:
    """Where each tile starts, and how much of its start the tile before it maps better."""
    return [
        (min(start, length - TILE), MARGIN if start else 0)
        for start in range(0, length - 2 * MARGIN, TILE - 2 * MARGIN)
    ]


def main(before: str, after: str, output: str, model: str) -> None:
    gdal.UseExceptions()
    torch.set_grad_enabled(False)
    network = Network(model)
    mean, deviation = (
        torch.tensor([level[key] for level in network.model["levels"]])[:, None, None] for key in ("mean", "deviation")
    )
    dates = [gdal.Open(before), gdal.Open(after)]
    width, height = dates[0].RasterXSize, dates[0].RasterYSize
    with gdal.GetDriverByName("GTiff").Create(
        output, width, height, options=["TILED=YES", "COMPRESS=DEFLATE", "ZLEVEL=4"]
    ) as result:
        for y, top in spans(height):
            for x, left in spans(width):
                tiles = [torch.from_numpy(date.ReadAsArray(x, y, TILE, TILE).astype(np.float32)) for date in dates]
                scores = network([((tile - mean) / deviation)[None] for tile in tiles])[0]
                result.WriteArray((scores[1] > scores[0])[top:, left:].byte().numpy(), x + left, y + top)


if __name__ == "__main__":
    main(*sys.argv[1:])
