#!/usr/bin/env bash
# explain.sh CYCLEBENCH: what `exec --explain` tells of each tracing strategy, and in what order.
set -euo pipefail
cyclebench=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

strategies_with() {
    "$cyclebench" list --format json | jq -r ".strategies[] | select($1) | .name"
}

# tells SCRIPT PATTERN OPTION...: the narration, as one line, matches the pattern.
tells() {
    local pattern=$2 told
    echo "<?php $1" >"$work/case.php"
    shift 2
    told=$("$cyclebench" exec --explain "$@" "$work/case.php" 2>&1)
    [[ ${told//$'\n'/ } =~ $pattern && $told != *"count fell"* ]] || {
        printf '%s: expected %s in\n%s\n' "$*" "$pattern" "$told" >&2
        exit 1
    }
}

tracers=$(strategies_with .traits.is_uncounted)
incremental=$(strategies_with '.traits.is_uncounted and .traits.incremental')
[[ -n $tracers && -n $incremental ]]

# shellcheck disable=SC2016 # the dollars are PHP's
for strategy in $tracers; do
    tells '$a = new stdClass; $b = new stdClass; unset($a); gc_collect_cycles();' \
        '#2 stdClass object is (marked|reached).*#1 stdClass object was not reached' -s "$strategy"
    tells 'class D { function __destruct() {} } $d = new D; $d = 0; gc_collect_cycles();' \
        'D object is dead, but.*run 2 begins.*D object was not reached' -s "$strategy"
    tells '$s = str_repeat("x", 5000); $s .= str_repeat("y", 5000);' \
        'is replaced by a longer one' -s "$strategy"
    tells '$a = []; $a[] = 1; $b = $a;' 'with the shared bit, in \$a \$b' -s "$strategy"
    tells 'for ($i = 0; $i < 20; $i++) { $o = new stdClass; } gc_collect_cycles();' \
        'further frees are not told.*it freed 19 nodes' -s "$strategy"
done

# shellcheck disable=SC2016
for strategy in $incremental; do
    tells 'class N { public $next; } $a = null;
        for ($i = 0; $i < 6; $i++) { $n = new N; $n->next = $a; $a = $n; }
        $a->next->next = new N; gc_collect_cycles();' \
        'a slice of the run ends.*starts again' -s "$strategy" --slice 1 --set least-growth=400
done
