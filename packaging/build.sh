#!/bin/sh
# Usage: build.sh commands|plugin   Builds one of the recipe's packages.
set -eu
if [ "$1" = plugin ]; then folder=qgis_plugin; else folder=.; fi
cmake -S "$folder" -B conda_build -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_COMPILER=c++ -DBUILD_TESTING=OFF -DFEWMAP_QGIS=OFF \
    -DCMAKE_PREFIX_PATH="$PREFIX" -DCMAKE_INSTALL_PREFIX="$PREFIX"
cmake --build conda_build -j "$CPU_COUNT"
cmake --install conda_build
