#!/usr/bin/env bash
# Installs what is missing, builds, and compares every strategy on every workload at a smaller size.
#
#   scripts/bench.sh [FOLDER]
#
# FOLDER (default build/bench) gets results.json, the plots and index.html.
set -euo pipefail
# shellcheck source=common.sh
source "$(dirname "$(realpath "$0")")/common.sh"

share=20%
folder_argument "$root/build/bench" "$@"
install_missing "${build_packages[@]}" "${plot_packages[@]}"
build_optimised cyclebench

say "Comparing everything, at $share of each workload's jobs. For full size: build/cyclebench run"
"$root/build/cyclebench" run --jobs "$share" -o "$folder/results.json"
"$root/build/cyclebench" report "$folder/results.json" -o "$folder" >/dev/null
printf '\nThese are short runs, at %s of the usual jobs. The findings and the plots are in\n%s\n' \
    "$share" "$folder/index.html"
