#!/bin/sh
# Images an hour on two cores at 256x256, from CPU time, over varied weather, views and seeds.
# Usage: bench/batch.sh WELKIN [options]
set -eu
welkin=$1
shift
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
rows=0
{
    echo weather,look,sun,seed
    for weather in clear fair cloudy overcast high mackerel towering fog rain storm; do
        rows=$((rows + 1))
        echo "$weather,\"$((rows * 36)),15\",\"200,$((rows * 6))\",$rows"
    done
} >"$folder/table.csv"
"$welkin" batch "$folder/table.csv" --size 256x256 --device cpu "$@" -o "$folder"
times >"$folder/times"
awk -F '[ms ]+' -v rows=$rows 'NR == 2 {
    s = (60 * ($1 + $3) + $2 + $4) / rows
    printf "%.2f CPU s an image; %.0f an hour on two cores\n", s, 7200 / s
}' "$folder/times"
