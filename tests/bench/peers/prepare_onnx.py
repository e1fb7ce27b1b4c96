"""Usage: BEFORE AFTER EXPORTED FP32 INT8. Makes an exported model as fast as ONNX Runtime can have it."""

import sys
from types import SimpleNamespace

import numpy as np
import onnx
from onnxruntime import quantization
from osgeo import gdal


def main(before: str, after: str, exported: str, fp32: str, int8: str) -> None:
    gdal.UseExceptions()
    model = onnx.load(exported)
    # A map needs no softmax.
    model.graph.node[-1].op_type = "Identity"
    del model.graph.node[-1].attribute[:]
    onnx.save(model, fp32)
    corners = range(0, 3072, 512)
    tiles = (np.concatenate([gdal.Open(date).ReadAsArray(i, i, 512, 512) for date in (before, after)]) for i in corners)
    samples = ({"image": tile[None].astype(np.float32)} for tile in tiles)
    # Every operation between the convolutions is quantised too, so that they fuse.
    quantization.quantize_static(
        fp32,
        int8,
        SimpleNamespace(get_next=lambda: next(samples, None)),
        per_channel=True,
        activation_type=quantization.QuantType.QUInt8,
        op_types_to_quantize=["Conv", "Relu", "Add", "MaxPool", "Concat", "Resize"],
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
