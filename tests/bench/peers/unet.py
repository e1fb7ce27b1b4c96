"""Train a pretrained U-Net ResNet-18 with default PyTorch for a fixed time, and map a test folder with it."""

import argparse
import time
from pathlib import Path

import numpy as np
import segmentation_models_pytorch as smp
import torch
from osgeo import gdal

CROP = 128
BATCH = 8
UNLABELLED = 255


def read(folders: list[Path], name: str) -> torch.Tensor:
    """The dates of one place, stacked."""
    files = [next(folder.glob(f"{name}.*")) for folder in folders]
    return torch.from_numpy(np.concatenate([np.array(gdal.Open(str(f)).ReadAsArray(), ndmin=3) for f in files]))


def standardised(pixels: torch.Tensor) -> torch.Tensor:
    return (pixels.float() / 255 - 0.45) / 0.225


def draw(places: list[torch.Tensor], random: np.random.Generator) -> torch.Tensor:
    """A mostly labelled crop in one of the square's symmetries. The labels are its last band."""
    while True:
        place = places[random.integers(len(places))]
        y, x = (random.integers(size - CROP + 1) for size in place.shape[1:])
        crop = place[:, y : y + CROP, x : x + CROP]
        if crop[-1, CROP // 2, CROP // 2] != UNLABELLED:
            return torch.rot90(crop.flip(2) if random.random() < 0.5 else crop, int(random.integers(4)), (1, 2))


def train(places: list[torch.Tensor], seconds: float, seed: int) -> torch.nn.Module:
    classes = 1 + max(int(place[-1][place[-1] != UNLABELLED].max()) for place in places)
    network: torch.nn.Module = smp.Unet("tu-resnet18", in_channels=len(places[0]) - 1, classes=classes)
    optimiser = torch.optim.AdamW(network.parameters())
    dice = smp.losses.DiceLoss("multiclass", ignore_index=UNLABELLED)
    random = np.random.default_rng(seed)
    started = time.monotonic()
    while (done := (time.monotonic() - started) / seconds) < 1:
        optimiser.param_groups[0]["lr"] = 1e-3 * (1 - done)
        batch = torch.stack([draw(places, random) for _ in range(BATCH)])
        scores, labels = network(standardised(batch[:, :-1])), batch[:, -1].long()
        optimiser.zero_grad()
        (torch.nn.functional.cross_entropy(scores, labels, ignore_index=UNLABELLED) + dice(scores, labels)).backward()
        optimiser.step()
    return network.eval()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--train", type=Path, nargs="+", required=True, help="a folder for each date, then labels")
    parser.add_argument("--test", type=Path, nargs="+", required=True, help="a folder for each date")
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    gdal.UseExceptions()
    torch.manual_seed(arguments.seed)
    places = [read(arguments.train, file.stem) for file in sorted(arguments.train[-1].iterdir())]
    network = train([place for place in places if place[-1].min() != UNLABELLED], arguments.seconds, arguments.seed)
    arguments.output.mkdir(parents=True, exist_ok=True)
    for file in sorted(arguments.test[0].iterdir()):
        image = standardised(read(arguments.test, file.stem))
        height, width = image.shape[1:]
        with torch.no_grad():
            scores = network(torch.nn.functional.pad(image, (0, -width % 32, 0, -height % 32))[None])
        with gdal.GetDriverByName("GTiff").Create(str(arguments.output / f"{file.stem}.tif"), width, height) as result:
            result.WriteArray(scores[0, :, :height, :width].argmax(0).byte().numpy())


if __name__ == "__main__":
    main()
