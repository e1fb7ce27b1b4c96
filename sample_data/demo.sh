#!/bin/sh
# Usage: demo.sh FOLDER   Trains on the sample's few labels, then writes a change map, a picture and scores there.
set -eu
data=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$1"
cd "$1"

fewmap change "$data/before.tif" "$data/after.tif" change.tif --labels "$data/change_labels.geojson" \
    --background unchanged --encoder none --time-limit 60 --output-model model.safetensors --overwrite
fewmap evaluate change.tif --reference "$data/reference.tif" > scores.txt
cat scores.txt

gdal_translate -q "$data/before.tif" 1.vrt -a_srs EPSG:3857 -a_ullr 0 400 432 0 -b 1 -b 2 -b 3 -scale 30 170
gdal_translate -q "$data/after.tif" 2.vrt -a_srs EPSG:3857 -a_ullr 440 400 872 0 -b 1 -b 2 -b 3 -scale 30 170
gdal_translate -q change.tif 3.vrt -a_srs EPSG:3857 -a_ullr 880 400 1312 0 -expand rgb -a_nodata none
gdalbuildvrt -q all.vrt 1.vrt 2.vrt 3.vrt
gdal_translate -q all.vrt before_after_change.png --config GDAL_PAM_ENABLED NO
rm 1.vrt 2.vrt 3.vrt all.vrt
echo "Wrote change.tif, before_after_change.png, scores.txt and model.safetensors in $1"
