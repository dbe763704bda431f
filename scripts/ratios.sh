#!/usr/bin/env bash
# Measures the project's speed targets, each ratio in one interleaved run, and prints Markdown.
#
#   scripts/ratios.sh [OPTION...] [SECTION...]
#
# Sections (by default all):
#   generators   php82's wall time on the C generators, against real PHP 8.2 on the twins
#   collector    php85's collector time, against real PHP 8.5's; needs --php85
#   scripts      php82's wall time on the twins, against real PHP 8.2's
#   recorders    wall time with the recorders on, against off
#   paced        paced against php85, on the built-in workloads
#   shapes       paced against php85, on workloads/shapes/
#
# Options:
#   --php PATH         PHP 8.2 (default php)
#   --php85 PATH       PHP 8.5
#   --repeat N         measurements of each cell (default 5)
#   --jobs N           jobs for every workload, instead of its own number
#   --output FOLDER    gets the results files (default build/ratios)
#
# It measures $CYCLEBENCH, or else builds build/cyclebench. A missed target is a line of the output,
# not a failure. Run it while the machine does nothing else.
set -euo pipefail
# shellcheck source=measuring.sh
source "$(dirname "$(realpath "$0")")/measuring.sh"

files=()

# measure NAME OPTION...: one interleaved run, for the next `tabulate`.
measure() {
    files+=("$folder/$1.json")
    "$cyclebench" run --repeat "${option[repeat]}" -o "${files[-1]}" "${@:2}" >/dev/null </dev/null
}

# tabulate SECTION
tabulate() {
    jq --raw-output --slurp --arg section "$1" --from-file "$root/scripts/ratios.jq" "${files[@]}"
    files=()
}

measure_generators() { measure generators -s php82 --php "${option[php]}" "${jobs_option[@]}"; }

measure_collector() { measure collector -s php85 --php "${option[php85]}" "${jobs_option[@]}"; }

measure_scripts() {
    local name jobs
    while read -r name jobs; do
        measure "script-$name" -s php82 --php "${option[php]}" \
            -w "$root/workloads/twins/$name.php" --jobs "$jobs"
    done < <(twins)
}

measure_recorders() { measure recorders -s php82 --recorders on,off "${jobs_option[@]}"; }

measure_paced() {
    measure paced -s php85,paced "${jobs_option[@]}"
    measure paced-limit -s php85,paced -w fat-cycle --memory-limit 16M "${jobs_option[@]}"
}

measure_shapes() {
    local shape
    for shape in "$root"/workloads/shapes/*.php; do
        measure "shape-$(basename "$shape" .php)" -s php85,paced -w "$shape" "${jobs_option[@]}"
    done
}

known_sections=(generators collector scripts recorders paced shapes)
option[php85]=''
read_arguments "$@"

install_missing jq:jq
if is_chosen generators || is_chosen scripts; then
    [[ ${option[php]} != php ]] || install_missing php-cli:php
    require_php php 8.2
fi
if [[ -n ${option[php85]} ]]; then
    require_php php85 8.5
elif [[ ${sections[*]} == collector ]]; then
    die 2 "the section 'collector' needs --php85 PATH"
fi
prepare "$root/build/ratios"

for section in "${sections[@]}"; do
    if [[ $section == collector && -z ${option[php85]} ]]; then
        say "Skipping $section, which needs --php85 PATH"
        continue
    fi
    say "Measuring $section"
    "measure_$section"
    tabulate "$section"
done
say "The results files are in $folder"
