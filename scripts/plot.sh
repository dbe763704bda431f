#!/usr/bin/env bash
# Draws results with gnuplot, as SVG and PNG.
#
#   scripts/plot.sh RESULTS.json... FOLDER
#
# A file comes from `cyclebench run -o`, `cyclebench tune -o`, Google Benchmark's --benchmark_out
# or hyperfine's --export-json. The drawing is done by $CYCLEBENCH, or else by build/cyclebench,
# which is built if it is not there.
set -euo pipefail
# shellcheck source=common.sh
source "$(dirname "$(realpath "$0")")/common.sh"

case ${1-} in
-h | --help) usage && exit ;;
esac
(($# >= 2)) || die 2 "expected RESULTS.json... FOLDER"

install_missing "${plot_packages[@]}"
[[ -n ${CYCLEBENCH-} || -x $root/build/cyclebench ]] || build_optimised cyclebench
exec "${CYCLEBENCH:-$root/build/cyclebench}" report --plots-only -o "${!#}" -- "${@:1:$#-1}"
