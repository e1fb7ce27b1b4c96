"""Usage: BEFORE AFTER OUTPUT MODEL.onnx TILE MARGIN. Maps with ONNX Runtime."""

import os
import sys

import onnxruntime
from tiling import map_pair


def main(before: str, after: str, output: str, model: str, tile: str, margin: str) -> None:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = len(os.sched_getaffinity(0))
    session = onnxruntime.InferenceSession(model, options)
    map_pair(before, after, output, lambda pixels: session.run(None, {"image": pixels})[0], int(tile), int(margin))


if __name__ == "__main__":
    main(*sys.argv[1:])
