"""The graph in a Fewmap model file, run by default PyTorch."""

import json
from typing import Any

import torch
from safetensors import safe_open
from torch.nn import functional


class Network:
    def __init__(self, path: str) -> None:
        with safe_open(path, "pt") as file:
            self.model = json.loads(file.metadata()["fewmap"])
            self.tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118

    def convolve(self, node: Any, x: torch.Tensor) -> torch.Tensor:
        weights, bias = self.tensors[node["weights"] + ".weight"], self.tensors.get(node["weights"] + ".bias")
        y = functional.conv2d(x, weights, bias, node["stride"], node["kernel"] // 2)
        if not node["norm"]:
            return y
        parts = (self.tensors[f"{node['norm']}.{part}"] for part in ("running_mean", "running_var", "weight", "bias"))
        return functional.batch_norm(y, *parts, training=weights.requires_grad)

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
                y = (inputs[0] - inputs[1]).abs()
            else:
                y = functional.interpolate(inputs[0], scale_factor=node["stride"], mode=node["op"])
            results.append(y.relu_() if node["relu"] else y)
        return results[-1]
