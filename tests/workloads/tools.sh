#!/usr/bin/env bash
# tools.sh TEST BUILD_FOLDER: the measuring tools, at sizes too small to say anything of speed.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
build=$2
export CYCLEBENCH=$build/cyclebench
work=$(mktemp -d --tmpdir "it's a test.XXXXXX")
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() {
    echo "$*" >&2
    exit 1
}

# holds FILE JQ_CONDITION
holds() { jq -e "$2" "$1" >/dev/null || fail "$1 does not satisfy: $2"; }

# has_line FILE LINE
has_line() { grep -qxF -- "$2" "$1" || fail "no line '$2' in:"$'\n'"$(cat "$1")"; }

# refuses WORDS COMMAND...: with status 2 and one line.
refuses() {
    local status=0
    "${@:2}" 2>message || status=$?
    [[ $status == 2 && $(wc -l <message) == 1 && $(<message) == *"$1"* ]] ||
        fail "'${*:2}' gave status $status and: $(<message)"
}

test_micro() {
    local strategies
    strategies=$("$CYCLEBENCH" list --format json | jq '.strategies | length')
    "$build/cyclebench-micro" --benchmark_filter='^[a-z_]+/[a-z0-9]+(/1000|/10000)?$' \
        --benchmark_min_time=0.001 --benchmark_out=micro.json >/dev/null
    holds micro.json "[.benchmarks[].name | select(startswith(\"separate/\"))] | length == $strategies"
    holds micro.json '.benchmarks[] | select(.name == "collect_dead/php85/10000") | .seconds_per_node > 0'
    "$root/scripts/plot.sh" micro.json plots
    grep -q php85 plots/micro.svg

    "$build/cyclebench-micro" --benchmark_filter=collect_live/php82 --benchmark_min_time=0.001 \
        --benchmark_format=json >fitted.json
    holds fitted.json '[.benchmarks[].name] | index("collect_live/php82/1000000") and index("collect_live/php82_BigO")'
    refuses --colour "$build/cyclebench-micro" --colour
}

test_hyperfine() {
    "$root/scripts/hyperfine.sh" --jobs 1 --repeat 2 --workloads ring --output . >/dev/null
    holds strategies.json '[.results[].command] | index("ring: php52") and index("ring: php85")'
    holds root-buffer.json '.results | length == 4'
    holds twins.json '[.results[].command | select(endswith(": real"))] | length == 12'
    grep -q syntax-tree twins/hyperfine.svg
    refuses "'strategy'" "$root/scripts/hyperfine.sh" strategy
    refuses "'rings'" "$root/scripts/hyperfine.sh" --output . --workloads rings strategies
}

test_ratios() {
    "$root/scripts/ratios.sh" --jobs 1 --repeat=1 --output . >tables.md
    [[ $(grep -c '^| ring | [0-9]' tables.md) == 4 ]] || fail "ring is not in four tables"
    grep -q '^| idle-heap | [0-9]' tables.md
    has_line tables.md '| Bytes leaked | 0 | none | yes |'
    refuses --php85 "$root/scripts/ratios.sh" collector
    refuses "'0'" "$root/scripts/ratios.sh" --repeat 0
    refuses "'./no-php'" "$root/scripts/ratios.sh" --php ./no-php
}

# tabulate SECTION [WORKLOAD, MODEL_SECONDS, REAL_SECONDS]...: from made-up figures, each
# one time or a list of them.
tabulate() {
    jq -n --jsonargs '{results: [$ARGS.positional[] as [$workload, $model, $real]
        | {strategy: "php82", seconds: $model}, {strategy: "real", version: "8.2.0", seconds: $real}
        | ([.seconds] | flatten) as $times | ($times | sort | .[length / 2 | floor]) as $median
        | . + {$workload, status: "ok", wall_seconds: $median, gc_seconds: $median,
               samples: {wall_seconds: $times, gc_seconds: $times}}]}' "${@:2}" |
        jq -rs --arg section "$1" -f "$root/scripts/ratios.jq" >tables.md
}

test_ratio_arithmetic() {
    tabulate generators '["a", 0.125, 1]' '["b", 0.4, 0.2]'
    has_line tables.md '| a | 125.0 | 1000.0 | 0.13 |'
    has_line tables.md '| Geometric mean | 0.50 | at most 0.8 | yes |'
    has_line tables.md '| Highest | 2.00 | at most 1.2 | **no** |'

    # The machine halves its speed between the two measurements of the second round.
    tabulate scripts '["a", [1, 1, 2], [1, 2, 2]]' '["even", [1, 3], [1, 1]]'
    has_line tables.md '| a | 1000.0 | 2000.0 | 1.00 |'
    has_line tables.md '| even | 3000.0 | 1000.0 | 2.00 |'

    tabulate scripts '["a", 1, 1]' '["b", null, 1]'
    has_line tables.md '| Geometric mean | - | at most 2 | **no** |'

    tabulate collector '["a", 0.105, 0.1]' '["brief", 0.001, 0.04]'
    has_line tables.md '| Lowest | 1.05 | at least 0.6 | yes |'
}

"test_$1"
