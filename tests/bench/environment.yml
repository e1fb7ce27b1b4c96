name: fewmap-peers
channels:
  - conda-forge
  - nodefaults
dependencies:
  - pytorch=*=cpu*
  - segmentation-models-pytorch
  - timm
  - scikit-learn
  - scipy
  - safetensors
  - onnx
  - onnxruntime=*=*cpu*
  - gdal
  - pip
  - pip:
      - arosics
