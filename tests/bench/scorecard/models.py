"""The trainings that rows share. A method that is compared with another gets the same time."""

from bench.scorecard.trial import Model

SOURCE_IMAGES = "dubai/train/image"
SOURCE_LABELS = "dubai_other_sensor/source_labels"
TARGET_IMAGES = "dubai_other_sensor/target"


def change(name: str, folder: str, labels: str, seconds: int, *options: str) -> Model:
    train = f"{folder}/train"
    inputs = ("--before", f"{train}/before", "--after", f"{train}/after", "--labels", f"{train}/{labels}")
    return Model(name, ("train", "change", *inputs, *options), seconds)


def dubai(name: str, labels: str, seconds: int, *options: str) -> Model:
    return Model(name, ("train", "segment", "--image", SOURCE_IMAGES, "--labels", labels, *options), seconds)


def adapted_dubai(method: str) -> Model:
    inputs = ("--source", SOURCE_IMAGES, "--labels", SOURCE_LABELS, "--target", TARGET_IMAGES)
    return Model(f"dubai_adapt_{method}", ("adapt", *inputs, "--method", method), 420)


def town_labels(name: str) -> tuple[str, ...]:
    train = f"buildings/{name}_train"
    return ("--labels", f"{train}.gpkg", "--background", "other", "--labelled-area", f"{train}_area.geojson")


def town(name: str) -> Model:
    return Model(name, ("train", "segment", "--image", f"buildings/{name}.tif", *town_labels(name)), 60)


def adapted_town(source: str, target: str) -> Model:
    images = ("--source", f"buildings/{source}.tif", "--target", f"buildings/{target}.tif")
    return Model(f"{source}_to_{target}", ("adapt", *images, *town_labels(source)), 60)


LEVIR_ALL = change("levir_all", "levir", "labels", 240)
LEVIR_FEW = change("levir_few", "levir", "few_labels", 300)
LEVIR_LIGHT = change("levir_light", "levir", "few_labels", 300, "--network", "light")
LEVIR_RCL = change("levir_rcl", "levir", "few_labels", 200, "--method", "rcl")
LEVIR_SUPERVISED = change("levir_supervised", "levir", "few_labels", 200, "--method", "supervised")
OSCD_ALL = change("oscd_all", "oscd", "labels", 100)
DUBAI_FEW = dubai("dubai_few", "dubai/train/few_labels", 300)
DUBAI_LSST = dubai("dubai_lsst", "dubai/train/few_labels", 150, "--method", "lsst")
DUBAI_SUPERVISED = dubai("dubai_supervised", "dubai/train/few_labels", 150, "--method", "supervised")
#: As long as `bifda` gives its source segmenter. It is supervised, as the other images are the target's ground.
DUBAI_SOURCE = dubai("dubai_source", SOURCE_LABELS, 140, "--method", "supervised")
