"""Encoder files of seeded random weights, which take the place of downloads."""

import json
import struct
from pathlib import Path

import numpy as np
from support.synthetic import Array


def write_safetensors(path: Path, tensors: dict[str, Array]) -> Path:
    header, data = {}, b""
    for name, values in tensors.items():
        stored = values.astype("<f4").tobytes()
        header[name] = {"dtype": "F32", "shape": values.shape, "data_offsets": [len(data), len(data) + len(stored)]}
        data += stored
    text = json.dumps(header).encode()
    path.write_bytes(struct.pack("<Q", len(text)) + text + data)
    return path


def tiny_dinov2(path: Path, width: int = 16) -> Path:
    random = np.random.default_rng(0)
    tensors = {"cls_token": np.ones((1, 1, width)), "reg_token": random.normal(size=(1, 4, width))}
    tensors["pos_embed"] = 0.05 * random.normal(size=(1, 25, width))
    layers: dict[str, tuple[int, ...]] = {"patch_embed.proj": (width, 3, 14, 14), "norm": (width,)}
    for block in (f"blocks.{i}" for i in range(12)):
        tensors |= {f"{block}.ls{i}.gamma": np.full(width, 0.1) for i in (1, 2)}
        layers |= {f"{block}.norm{i}": (width,) for i in (1, 2)}
        layers |= {f"{block}.attn.qkv": (3 * width, width), f"{block}.attn.proj": (width, width)}
        layers |= {f"{block}.mlp.fc1": (4 * width, width), f"{block}.mlp.fc2": (width, 4 * width)}
    for name, shape in layers.items():
        tensors[f"{name}.weight"] = np.ones(shape) if len(shape) == 1 else dense(shape, random)
        tensors[f"{name}.bias"] = 0.1 * random.normal(size=shape[0])
    return write_safetensors(path, tensors)


def resnet18_stages(path: Path) -> Path:
    """Only what a probe reads of it."""
    random = np.random.default_rng(0)
    layers = [("conv1", "bn1", (64, 3, 7, 7)), ("layer2.0.downsample.0", "layer2.0.downsample.1", (128, 64, 1, 1))]
    for block, width in (("layer1.0", 64), ("layer1.1", 64), ("layer2.0", 128), ("layer2.1", 128)):
        layers.append((f"{block}.conv1", f"{block}.bn1", (width, 64 if block == "layer2.0" else width, 3, 3)))
        layers.append((f"{block}.conv2", f"{block}.bn2", (width, width, 3, 3)))
    tensors = {}
    for convolution, norm, shape in layers:
        tensors[f"{convolution}.weight"] = dense(shape, random)
        tensors |= {f"{norm}.{name}": np.ones(shape[0]) for name in ("weight", "running_var")}
        tensors |= {f"{norm}.{name}": np.zeros(shape[0]) for name in ("bias", "running_mean")}
    return write_safetensors(path, tensors)


def dense(shape: tuple[int, ...], random: np.random.Generator) -> Array:
    return np.asarray(random.normal(size=shape) / np.sqrt(np.prod(shape[1:])))
