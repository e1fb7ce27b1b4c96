name: fewmap-peers
channels:
  - conda-forge
  - nodefaults
dependencies:
  - pytorch=*=cpu*
  - segmentation-models-pytorch
  - safetensors
  - gdal
  - pip
  - pip:
      - arosics
