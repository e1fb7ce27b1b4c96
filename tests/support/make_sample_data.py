"""Rebuild sample_data/ from the Landsat bands lsat7_2000_*.tif in the folder given. See sample_data/README.md."""

import sys
from pathlib import Path

import numpy as np
from osgeo import gdal
from support.files import box, pure_squares, read, write, write_features
from support.synthetic import Array, developed

FOLDER = Path(__file__).parents[2] / "sample_data"
CRS = "EPSG:3358"
PART = np.s_[..., 24:424, 32:464]
TRANSFORM = (630534 + 32 * 28.5, 28.5, 0, 228114 - 24 * 28.5, 0, -28.5)


def save(name: str, pixels: Array) -> None:
    bands = ["red", "green", "blue", "nir", "swir16"] if pixels.ndim == 3 else []
    options = ["COMPRESS=DEFLATE", "PREDICTOR=2", *(["PHOTOMETRIC=RGB"] if bands else [])]
    write(FOLDER / name, pixels, crs=CRS, transform=TRANSFORM, names=bands, options=options)


def save_squares(name: str, classes: Array, squares: dict[str, tuple[int, int]]) -> None:
    """For each class in turn, a number of squares of a side."""
    random = np.random.default_rng(0)
    features = []
    for position, (label, (count, side)) in enumerate(squares.items()):
        corners = random.permutation(pure_squares(classes, position, side))[:count].tolist()
        features += [(box(x, y, side, side, TRANSFORM), label) for x, y in corners]
    (FOLDER / name).unlink(missing_ok=True)
    write_features(FOLDER / name, features, crs=CRS, layer=Path(name).stem)


def main(source: Path) -> None:
    before = np.stack([read(source / f"lsat7_2000_{band}0.tif") for band in (3, 2, 1, 4, 5)])[PART]
    assert before.min() > 0
    after, changed = developed(before.astype(np.uint8), 45, (8, 24))
    save("before.tif", before.astype(np.uint8))
    save("after.tif", (0.85 * after + 12).round().astype(np.uint8))
    save("reference.tif", changed)
    # The outlines of the change in the western third, where all other ground is unchanged.
    store = gdal.GetDriverByName("MEM").CreateVector("")
    outlines = store.CreateLayer("outlines")
    with gdal.Translate("", FOLDER / "reference.tif", format="MEM", srcWin=[0, 0, 144, 400]) as west:
        gdal.Polygonize(west.GetRasterBand(1), west.GetRasterBand(1), outlines, -1)
    features = [(feature.geometry().ExportToWkt(), "changed") for feature in outlines]
    (FOLDER / "change_labels.geojson").unlink(missing_ok=True)
    write_features(FOLDER / "change_labels.geojson", features, crs=CRS, layer="change_labels")
    red, nir = before[0], before[3]
    greenness = (nir - red) / (nir + red)
    rules = [
        before[4] < 25,
        (greenness > 0.03) & (red < 58),
        (greenness > 0.1) & (nir > 85),
        (greenness < -0.05) & (red > 75),
    ]
    cover = np.select(rules, range(len(rules)), 255)
    save_squares("cover_labels.geojson", cover, {"water": (4, 4), "forest": (8, 8), "grass": (8, 3), "built": (8, 6)})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
