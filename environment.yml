name: fewmap
channels:
  - conda-forge
  - nodefaults
dependencies:
  - qgis=3.44
  - libopenblas  # QGIS does not start without it
  - libtorch=2.10=cpu_mkl*
  - onednn
  - eigen
  - icu
  - libprotobuf
  - onnx
  - nlohmann_json
  - cxx-compiler
  - cmake
  - ninja
  - ccache
  - gtest
  - gmock
  - clang-tools=22
  - clang-22  # the built-in headers that clang-tidy needs
  - ruff
  - mypy
  - pytest
  - distributed
  - onnxruntime=*=*cpu*
