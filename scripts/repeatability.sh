#!/usr/bin/env bash
# Repeats a whole comparison of paced with php85, to show how often `run` says the same thing on
# this machine. On copy-on-write neither collects, so there they run equal code.
#
#   scripts/repeatability.sh [OPTION...] [WORKLOAD...]
#
# Workloads (by default all): daemon live-graph syntax-tree trickle copy-on-write
#
# Options:
#   --runs N           comparisons (default 20)
#   --jobs N           jobs for every workload, instead of its own number
#   --budget T         as `run` takes it
#   --output FOLDER    gets the results files (default build/repeatability)
#
# It measures $CYCLEBENCH, or else builds build/cyclebench.
set -euo pipefail
# shellcheck source=measuring.sh
source "$(dirname "$(realpath "$0")")/measuring.sh"

known_sections=(daemon live-graph syntax-tree trickle copy-on-write)
option=([output]='' [runs]=20 [jobs]='' [budget]='')
read_arguments "$@"
install_missing jq:jq
prepare "$root/build/repeatability"

files=()
for ((run = 1; run <= option[runs]; run++)); do
    say "Comparison $run of ${option[runs]}"
    files+=("$folder/$run.json")
    "$cyclebench" run -s php85,paced -w "$(IFS=, && echo "${sections[*]}")" "${jobs_option[@]}" \
        ${option[budget]:+--budget "${option[budget]}"} -o "${files[-1]}" >/dev/null
done

jq --raw-output --slurp '
    def said($words): map(select(.ratio_words.wall_seconds | test($words))) | length;
    def range_of(figure): map(figure) | "\(min) to \(max)";
    def is_apart: .ratios.wall_seconds.value | . > 1.05 or . < 1 / 1.05;
    "| Workload | Faster | Same | Unclear | Slower | Ratio over 5% from 1 | Ratios | Rounds |",
    "|---|---:|---:|---:|---:|---:|---:|---:|",
    ([.[].results[] | select(.strategy == "paced")] | group_by(.workload)[]
        | [.[0].workload, said("^[0-9.]+x faster"), said("^same"), said("^unclear"),
           said("^[0-9.]+x slower"), (map(select(is_apart)) | length),
           range_of(.ratios.wall_seconds.value * 100 | round / 100), range_of(.repeats)]
        | "| \(map(tostring) | join(" | ")) |")' "${files[@]}"
