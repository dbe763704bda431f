#!/usr/bin/env bash
# Measures the reference run: data, tables, plots, and the commands and machine that made them.
#
#   scripts/reference.sh [FOLDER]
#
# FOLDER (default results/) is written only once all is measured. That takes about 10 minutes:
# keep the machine idle meanwhile.
set -euo pipefail
# shellcheck source=common.sh
source "$(dirname "$(realpath "$0")")/common.sh"

folder_argument "$root/results" "$@"
install_missing "${build_packages[@]}" "${plot_packages[@]}" jq:jq
build_optimised cyclebench

# Working in a folder of its own keeps this machine's paths out of the recorded commands.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
mkdir kept

# measure NAME HEADING RUN_OPTION...
measure() {
    say "Measuring $1, after $SECONDS s"
    "$root/build/cyclebench" run "${@:3}" -o "$1.json" >"kept/$1.txt"
    "$root/build/cyclebench" report --plots-only "$1.json" -o plots >/dev/null
    jq --compact-output . "$1.json" >"kept/$1.json"
    cat >>sections <<END

## $2

\`\`\`sh
$(jq --raw-output '.command | join(" ")' "$1.json")
\`\`\`

[Table]($1.txt), [data]($1.json).
END
}

# keep PLOT [NEW_NAME]: of the last measurement.
keep() {
    cp "plots/$1.svg" "kept/${2:-$1}.svg"
    cp "plots/$1.png" "kept/${2:-$1}.png"
    printf '\n![%s](%s.svg)\n' "$1" "${2:-$1}" >>sections
}

measure ramp 'Counting alone, against cycle collection' \
    -s php52,php53,php85,paced -w self-array --jobs 500 --repeat 9
keep heap ramp

measure comparison 'Every strategy on every workload' --repeat 9
for plot in throughput heap pauses leaks; do keep $plot; done

measure sweep 'paced, beside php85 at each root buffer size' \
    -s php85,paced -w daemon,live-graph,syntax-tree,trickle --root-buffer 1k,10k,100k,1M --repeat 15
for plot in time-memory time-pause root-buffer; do keep $plot; done

jq --raw-output '"# The reference run\n",
    "Made by `scripts/reference.sh` with cyclebench \(.cyclebench) on \(.date[:10]).",
    "`cyclebench report results/comparison.json -o FOLDER` makes a page of it, with the findings.\n",
    "| Machine | |", "|---|---|",
    (.machine | to_entries[] | "| `\(.key)` | \(.value) |")' comparison.json |
    cat - sections >kept/README.md
cp kept/* "$folder"
say "Wrote $folder in $SECONDS s"
