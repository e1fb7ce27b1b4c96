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
  - nlohmann_json
  - cxx-compiler
  - cmake
  - ninja
  - ccache
  - gtest
  - gmock
  - clang-tools
  - ruff
  - mypy
  - pytest
  - distributed
