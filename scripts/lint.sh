#!/usr/bin/env bash
# Checks the code with clang-format, clang-tidy and shellcheck.
#
#   scripts/lint.sh [FILE|FOLDER...]     the default is the whole project
#
# clang-tidy reads the compile commands of $BUILD (default build/), which is configured with the
# tests on if it has none. `clang-format -i FILE` mends the layout.
set -euo pipefail
# shellcheck source=common.sh
source "$(dirname "$(realpath "$0")")/common.sh"

case ${1-} in
-h | --help) usage && exit ;;
esac
build=${BUILD:-$root/build}
(($# > 0)) || set -- "$root"/{strategies,workloads,harness,tests,scripts,.ci}

files=$(find "$@" -type f -exec realpath {} +)

formatted=() compiled=() shell=()
while IFS= read -r file; do
    case $file in
    *.c | *.cc | *.cpp) formatted+=("$file") compiled+=("$file") ;;
    *.h) formatted+=("$file") ;;
    *.sh | */.ci/run) shell+=("$file") ;;
    esac
done <<<"$files"

tidy() {
    [[ -f $build/compile_commands.json ]] || configure "$build" -DCYCLEBENCH_TESTS=ON
    printf '%s\0' "$@" | xargs -0 -n 4 -P "$(nproc)" clang-tidy --quiet -p "$build" 2>&1 |
        sed -E '/^[0-9]+ warnings? generated\.$/d'
}

status=0
((${#formatted[@]} == 0)) || clang-format --dry-run --Werror "${formatted[@]}" || status=1
((${#shell[@]} == 0)) || shellcheck --external-sources --source-path=SCRIPTDIR "${shell[@]}" || status=1
((${#compiled[@]} == 0)) || tidy "${compiled[@]}" || status=1

((status == 0)) && verdict=clean || verdict="problems above"
echo "lint: ${#formatted[@]} C files and ${#shell[@]} shell scripts: $verdict"
exit "$status"
