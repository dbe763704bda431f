#!/usr/bin/env bash
# Measures the reference run: data, tables, plots, and the commands and machine that made them.
#
#   [PHP_BINARIES='php php8.5'] scripts/reference.sh [FOLDER]
#
# The apps and the twins are measured inside each of PHP_BINARIES (default php). build/ must be set
# up to make the extension for any other than `php`; see CYCLEBENCH_PHP_CONFIG in docs/building.md.
#
# FOLDER (default results/) is written only once all is measured. That takes about 15 minutes, and
# 20 more for each PHP: keep the machine idle meanwhile.
set -euo pipefail
# shellcheck source=common.sh
source "$(dirname "$(realpath "$0")")/common.sh"

folder_argument "$root/results" "$@"
install_missing "${build_packages[@]}" "${plot_packages[@]}" jq:jq
install_apps
build_optimised cyclebench extension
read -ra binaries <<<"${PHP_BINARIES:-php}"

# Working in a folder of its own keeps this machine's paths out of the recorded commands.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
mkdir kept

heading() { printf '\n## %s\n' "$1" >>sections; }

# measure NAME RUN_OPTION...
measure() {
    say "Measuring $1, after $SECONDS s"
    "$root/build/cyclebench" run "${@:2}" -o "$1.json" >"kept/$1.txt"
    jq --compact-output . "$1.json" >"kept/$1.json"
    cat >>sections <<END

\`\`\`sh
$(jq --raw-output '.command | join(" ")' "$1.json")
\`\`\`

[Table]($1.txt), [data]($1.json).
END
}

draw() { "$root/build/cyclebench" report --plots-only "$1" -o plots >/dev/null; }

# keep PLOT [NEW_NAME]: of the last drawing.
keep() {
    cp "plots/$1.svg" "kept/${2:-$1}.svg"
    cp "plots/$1.png" "kept/${2:-$1}.png"
    printf '\n![%s](%s.svg)\n' "$1" "${2:-$1}" >>sections
}

for php in "${binaries[@]}"; do
    version=$("$php" -r 'echo PHP_MAJOR_VERSION, ".", PHP_MINOR_VERSION;')
    heading "Real programs, inside PHP $version"
    measure "apps-$version" --inside "$php" -s new -w apps --repeat 25
    draw "apps-$version.json"
    keep ratios "apps-$version"

    heading "The twelve workloads, inside PHP $version"
    measure "twins-$version" --inside "$php" -s new --repeat 15
done

heading 'Time against memory inside PHP, each collector along its own setting'
long_runs=(--inside php -w 'daemon,live-graph,syntax-tree,trickle' --jobs 200% --repeat 5)
measure sweep "${long_runs[@]}" -s new --set live-share=0.125,0.4,1 --set full-every=3,10,30 \
    --set growth=0.1,0.2,1
draw sweep.json
for plot in time-memory time-pause; do keep $plot; done

heading "PHP's algorithm and paced, along the root buffer's size"
measure buffers "${long_runs[@]}" -s php82,paced --root-buffer 10k,30k,100k
draw buffers.json
keep time-memory root-buffer

heading 'Counting alone, against cycle collection'
measure ramp -s php52,php53,php85,paced -w self-array --jobs 500 --repeat 9
draw ramp.json
keep heap ramp

heading 'Every strategy on every workload, on the models'
measure comparison
draw comparison.json
for plot in ratios heap pauses utilisation leaks; do keep $plot; done

jq --raw-output '"# The reference run\n",
    "Made by `scripts/reference.sh` with cyclebench \(.cyclebench) on \(.date[:10]).",
    "`cyclebench report results/comparison.json -o FOLDER` makes a page of it, with the findings.\n",
    "| Machine | |", "|---|---|",
    (.machine | to_entries[] | "| `\(.key)` | \(.value) |")' comparison.json |
    cat - sections >kept/README.md
cp kept/* "$folder"
say "Wrote $folder in $SECONDS s"
