#!/bin/sh
# Writes a global file as large as one time of the 0.25 degree GFS: 16 fields on 41 levels. Each is
# the total cloud cover of an ECMWF open data file, scaled and renamed. Needs libeccodes-tools.
# Usage: bench/global_grib.sh IFS.grib2 OUT.grib2
set -eu

levels="1 2 3 5 7 10 15 20 30 40 50 70 100 150 200 250 300 350 400 450 500 550 600 650 700 750 800
850 900 925 950 975 1000 125 175 225 275 325 375 425 475"

{
    echo 'if (shortName is "tcc") { set typeOfLevel = "isobaricInhPa"; set scaleFactorOfFirstFixedSurface = 0;'
    # Category, number, and the factor and offset that turn the last field into this one.
    while read -r category number factor offset; do
        echo "set parameterCategory = $category; set parameterNumber = $number;"
        echo "set scaleValuesBy = $factor; set offsetValuesBy = $offset;"
        for level in $levels; do echo "set scaledValueOfFirstFixedSurface = ${level}00; write;"; done
    done <<'FIELDS'
1 0 0.001 0
1 22 0.1 0
1 23 0.1 0
1 24 1 0
1 25 1 0
1 32 1 0
14 192 1 0
2 10 1 0
2 8 1000 0
2 9 1 0
2 2 1000 0
2 3 1 0
6 1 5 0
1 1 1 40
0 0 0.1 250
0 10 1 0
FIELDS
    echo '}'
} | grib_filter -o "$2" - "$1"
