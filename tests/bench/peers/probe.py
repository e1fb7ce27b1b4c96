"""A logistic regression on frozen pretrained features.

Each group of features stays on its own lattice. The model is linear, so each lattice is scored by itself, and the
scores are enlarged and summed.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import timm
import torch
from bench.peers.scene import Array, Scene
from sklearn.linear_model import LogisticRegression
from torch.nn import functional

RESNET = "resnet18.a1_in1k"
DINOV2 = "vit_small_patch14_reg4_dinov2.lvd142m"
PATCH = 14
#: Blocks 6, 9 and 12: the middle ones hold texture, and the last one meaning.
BLOCKS = [5, 8, 11]
#: A tile's side and its margin, in tokens. Attention's cost is square in a tile's area, and still small at this size.
TILE, MARGIN = 24, 1
#: The pixels that a token covers. Objects in coarse imagery are too small for 16.
TOKEN, COARSE_TOKEN = 16, 8
#: DINOv2 is one group beside three, which would otherwise outweigh it.
DINOV2_WEIGHT = 2.0
#: The usual stretch for display, which makes other data look like the photographs that the networks learnt.
STRETCH = (2, 98)


@cache
def network(name: str) -> Any:
    options = {"dynamic_img_size": True} if name == DINOV2 else {"features_only": True, "out_indices": (1, 2)}
    return timm.create_model(name, pretrained=True, **options).eval()


def three_bands(date: Array) -> Array:
    """Grey is repeated. Landsat's six bands give short-wave infrared, near infrared and red, which differ most."""
    return date if len(date) == 3 else date[[4, 3, 2] if len(date) > 3 else [0, 0, 0]]


def photograph(date: Array, token: int) -> torch.Tensor:
    """A batch of one in ImageNet's units, padded to whole tokens."""
    bands = three_bands(date)
    filled = bands[:, bands.any(0)]
    low, high = (0, 255) if date.dtype == np.uint8 else np.percentile(filled, STRETCH, axis=1)[..., None, None]
    image = torch.from_numpy(np.clip((bands - low) / (high - low), 0, 1)).float()
    mean, deviation = (torch.tensor(network(RESNET).pretrained_cfg[key])[:, None, None] for key in ("mean", "std"))
    return padded((image - mean) / deviation, token)[None]


def padded(image: torch.Tensor, token: int) -> torch.Tensor:
    return functional.pad(image, (0, -image.shape[2] % token, 0, -image.shape[1] % token), mode="reflect")


def dinov2_tokens(image: torch.Tensor, token: int) -> torch.Tensor:
    rows, columns = (size // token for size in image.shape[2:])
    image = functional.interpolate(image, (rows * PATCH, columns * PATCH), mode="bilinear", antialias=True)
    image = functional.pad(image, (MARGIN * PATCH,) * 4, mode="reflect")

    def tile(row: int, column: int) -> torch.Tensor:
        side = (TILE + 2 * MARGIN) * PATCH
        pixels = image[..., row * PATCH : row * PATCH + side, column * PATCH : column * PATCH + side]
        blocks = network(DINOV2).forward_intermediates(pixels, indices=BLOCKS, norm=True, intermediates_only=True)
        return torch.cat(blocks, 1)[0, :, MARGIN:-MARGIN, MARGIN:-MARGIN]

    return torch.cat(
        [torch.cat([tile(row, column) for column in range(0, columns, TILE)], 2) for row in range(0, rows, TILE)], 1
    )


def standardised(features: torch.Tensor) -> torch.Tensor:
    # The floor keeps a constant channel at zero.
    return (features - features.mean((1, 2), keepdim=True)) / features.std((1, 2), keepdim=True).clamp(min=1e-6)


def group(dates: list[torch.Tensor], change: bool, weight: float = 1) -> torch.Tensor:
    """The dates' features side by side, scaled so that a wide group counts no more than a narrow one."""
    features = standardised(torch.cat([*dates, (dates[0] - dates[1]).abs()] if change else dates))
    return features * (weight / float(np.sqrt(len(features))))


def groups(scene: Scene, with_dinov2: bool) -> list[torch.Tensor]:
    """Lattices that all cover the same padded image. The first is that of its pixels."""
    token = COARSE_TOKEN if scene.coarse else TOKEN
    bands = [padded(torch.from_numpy(date.astype(np.float32)), token) for date in scene.dates]
    means = [functional.avg_pool2d(date, 3, 1, 1, count_include_pad=False) for date in bands]
    images = [photograph(date, token) for date in scene.dates]
    stages = zip(*map(network(RESNET), images), strict=True)
    found = [group(means, scene.change), *(group([date[0] for date in stage], scene.change) for stage in stages)]
    if with_dinov2:
        found.append(group([dinov2_tokens(image, token) for image in images], scene.change, DINOV2_WEIGHT))
    return found


def probe(with_dinov2: bool) -> Callable[[Scene], Array]:
    def classes(scene: Scene) -> Array:
        with torch.no_grad():
            lattices = groups(scene, with_dinov2)
        size = lattices[0].shape[1:]
        rows, columns = np.nonzero(scene.labelled)
        places = torch.from_numpy(2 * (np.stack([columns, rows], 1) + 0.5) / (size[1], size[0]) - 1).float()
        samples = [
            functional.grid_sample(lattice[None], places[None, None], padding_mode="border", align_corners=False)
            for lattice in lattices
        ]
        model = LogisticRegression(C=1, max_iter=1000)
        model.fit(torch.cat(samples, 1)[0, :, 0].T.numpy(), scene.labels[rows, columns])
        weights = torch.from_numpy(model.coef_).float().split([len(lattice) for lattice in lattices], 1)
        scores = torch.from_numpy(model.intercept_).float()[:, None, None]
        for lattice, weight in zip(lattices, weights, strict=True):
            part = torch.einsum("kc,cyx->kyx", weight, lattice)
            scores = scores + functional.interpolate(part[None], size, mode="bilinear")[0]
        best = scores.argmax(0) if len(scores) > 1 else (scores[0] > 0).long()
        height, width = scene.labels.shape
        return np.asarray(model.classes_[best.numpy()[:height, :width]])

    return classes
