name: fewmap-packager
channels:
  - conda-forge
  - nodefaults
dependencies:
  - rattler-build
