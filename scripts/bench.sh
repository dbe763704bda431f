#!/usr/bin/env bash
# Installs what is missing, builds, and compares every strategy on every workload at a smaller size.
#
#   scripts/bench.sh [FOLDER]
#
# FOLDER (default build/bench) gets results.json, sweep.json, the plots and index.html.
set -euo pipefail
# shellcheck source=common.sh
source "$(dirname "$(realpath "$0")")/common.sh"

sizes=(--jobs 30% --param packages=40k --param services=20k)
folder_argument "$root/build/bench" "$@"
install_missing "${build_packages[@]}" "${plot_packages[@]}"
build_optimised cyclebench

say "Comparing everything at smaller sizes: ${sizes[*]}"
"$root/build/cyclebench" run "${sizes[@]}" -o "$folder/results.json"
echo
say "Sweeping the root buffer's size"
"$root/build/cyclebench" run -s php70,php85,paced -w daemon --jobs 20k --param services=20k \
    --root-buffer 1k,10k,100k -o "$folder/sweep.json"
"$root/build/cyclebench" report "$folder/results.json" "$folder/sweep.json" -o "$folder" >/dev/null
cat <<END

These are short runs (${sizes[*]}).
build/cyclebench run measures at full size. The findings and the plots are in
$folder/index.html
END
