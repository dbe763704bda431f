#!/usr/bin/env bash
# Times whole processes with hyperfine, exports the figures and plots them.
#
#   scripts/hyperfine.sh [OPTION...] [SECTION...]
#
# Sections (by default all):
#   strategies    every strategy, on each of --workloads
#   root-buffer   root buffer sizes from 1k to 1000k, on each of --workloads
#   twins         each twin on real PHP, beside php82 running it and running its C generator
#
# Options:
#   --output FOLDER    gets SECTION.json, SECTION.md and the plots (default build/hyperfine)
#   --repeat N         timed runs of each command (default 5)
#   --jobs N           jobs for every workload, instead of its own number
#   --workloads A,B    for the first two sections (default ring,daemon)
#   --php PATH         PHP 8.2 (default php)
#
# It times $CYCLEBENCH, or else builds build/cyclebench.
set -euo pipefail
# shellcheck source=measuring.sh
source "$(dirname "$(realpath "$0")")/measuring.sh"

commands=()

# add NAME WORD...: a command for the next `compare`. Its name is "PANEL: BAR" in the plot.
add() {
    local words=("${@:2}")
    commands+=(--command-name "$1" "${words[*]@Q}")
}

# add_run NAME OPTION...
add_run() { add "$1" "$cyclebench" run --repeat 1 --recorders off "${jobs_option[@]}" "${@:2}"; }

# compare SECTION
compare() {
    hyperfine --runs "${option[repeat]}" --export-json "$folder/$1.json" \
        --export-markdown "$folder/$1.md" "${commands[@]}" >&2
    commands=()
    CYCLEBENCH=$cyclebench "$root/scripts/plot.sh" "$folder/$1.json" "$folder/$1" >&2
    cat "$folder/$1.md"
    echo
}

add_strategies() {
    local workload strategy
    for workload in "${workloads[@]}"; do
        for strategy in $("$cyclebench" list --format json | jq -r '.strategies[].name'); do
            add_run "$workload: $strategy" -w "$workload" -s "$strategy"
        done
    done
}

add_root_buffer() {
    local workload size
    for workload in "${workloads[@]}"; do
        for size in 1k 10k 100k 1000k; do
            add_run "$workload: php82 $size" -w "$workload" -s php82 --root-buffer "$size"
        done
    done
}

# Both engines run one file: the twin, followed by the loop over its jobs.
add_twins() {
    local name jobs program
    mkdir -p "$folder/programs"
    while read -r name jobs; do
        program=$folder/programs/$name.php
        cat "$root/workloads/twins/$name.php" - >"$program" <<<"for (\$n = 0; \$n < $jobs; \$n++) { job(\$n); }"
        add "$name: real" "${option[php]}" -n -d memory_limit=2G "$program"
        add "$name: php82 script" "$cyclebench" exec -s php82 "$program"
        add_run "$name: php82 generator" -w "$name" -s php82
    done < <(twins)
}

known_sections=(strategies root-buffer twins)
option[workloads]=ring,daemon
read_arguments "$@"
IFS=, read -ra workloads <<<"${option[workloads]}"

install_missing hyperfine:hyperfine jq:jq "${plot_packages[@]}"
if is_chosen twins; then
    [[ ${option[php]} != php ]] || install_missing php-cli:php
    require_php php 8.2
fi
prepare "$root/build/hyperfine"
# hyperfine hides what a failing command says, so let the program refuse a wrong name first.
"$cyclebench" run -w "${option[workloads]}" -s php82 --jobs 1 --repeat 1 >/dev/null

for section in "${sections[@]}"; do
    "add_${section//-/_}"
    compare "$section"
done
say "The exports and the plots are in $folder"
