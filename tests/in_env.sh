#!/usr/bin/env bash
# Usage: in_env.sh PREFIX COMMAND...   Runs COMMAND in the conda environment at PREFIX, whichever tool made it.
export CONDA_PREFIX="$1" PATH="$1/bin:$PATH"
shift
for package in gdal proj4 qgis; do
    . "$CONDA_PREFIX/etc/conda/activate.d/$package-activate.sh"
done
export PROJ_NETWORK=OFF
exec "$@"
