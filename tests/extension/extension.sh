#!/usr/bin/env bash
# The extension alone, in one PHP. COLLECTORS narrows a case to the collectors that it lists.
#
#   CYCLEBENCH=PROGRAM PHP=BINARY EXTENSION=FILE extension.sh CASE
# shellcheck disable=SC2016 # PHP's variables are in single quotes
here=$(dirname "$(realpath "$0")")
# shellcheck source=../report/checks.sh
source "$here/../report/checks.sh"

launcher=()

# inside COLLECTOR ARGUMENT...: PHP with that collector, or with its own if the name is empty.
inside() {
    SWAPPED=$1 "${launcher[@]}" "$PHP" -n -d "extension=$EXTENSION" -d "cyclebench.collector=$1" "${@:2}"
}

# collectors [CONDITION]: the names of those that run inside PHP, and meet a condition of jq's.
collectors() {
    "$CYCLEBENCH" list --format json |
        jq -r ".strategies[] | select((.traits.is_uncounted | not) and (${1:-true})) | .name"
}

# The model of this PHP's own collector. There is none of 8.3 or 8.4.
own_collector() {
    collectors ".group == \"php\" and (.php_version / 100 | floor) == $("$PHP" -n -r 'echo intdiv(PHP_VERSION_ID, 100);')"
}

tiny=(-d cyclebench.root_buffer=3 -d cyclebench.slice=2)

# passes COLLECTOR ARGUMENT...
passes() {
    if ! inside "$@" >out 2>&1 || ! grep -qx passed out; then
        fail "'$*' after '$(grep '^# ' out | tail -1)': $(tail -40 out)"
    fi
}

test_traps() {
    local collector
    for collector in ${COLLECTORS:-$(collectors)}; do
        passes "$collector" "$here/traps.php"
        passes "$collector" "${tiny[@]}" "$here/traps.php"
    done
}

# Every count, and the order of destructors.
test_traps_print_what_stock_prints() {
    local collector
    passes '' "$here/traps.php"
    mv out stock
    for collector in $(own_collector); do
        launcher=(env SWAPPED=)
        passes "$collector" "$here/traps.php"
        diff -U2 stock out
    done
}

test_random_graphs() {
    local collector
    for collector in ${COLLECTORS:-$(collectors)}; do
        passes "$collector" "$here/random.php" 1 5000
        passes "$collector" "${tiny[@]}" "$here/random.php" 2 5000
    done
}

# A loop whose counter is in a register must not go round again after a run.
test_compiled_code() {
    local collector mode jit=(-d opcache.enable_cli=1 -d opcache.jit_buffer_size=16M
        -d opcache.file_update_protection=0 -d opcache.jit_hot_loop=2 -d max_execution_time=20)
    "$PHP" -n -m | grep -q OPcache || jit+=(-d zend_extension=opcache)
    for collector in ${COLLECTORS:-$(collectors '.group == "new"')}; do
        for mode in tracing function; do
            passes "$collector" "${tiny[@]}" "${jit[@]}" -d "opcache.jit=$mode" "$here/traps.php" \
                "$here"/traps/{arrays,safe_points,generators}.php
        done
    done
}

# ending COLLECTOR CASE: what it prints, less the stack trace, and its status.
ending() {
    inside "$1" "$here/endings.php" "$2" 2>&1 | grep -v '^#' || echo "status $?"
}

test_requests_end_as_under_stock() {
    local case collector expected names
    names=${COLLECTORS:-$(collectors '.traits.leaks_cycles | not')}
    for case in exit throw fatal memory exit-in-fiber fatal-in-fiber fatal-while-freeing \
        shutdown throw-at-shutdown throw-while-unwinding; do
        expected=$(ending '' "$case")
        [[ $expected && $expected != *'not reached'* ]] || fail "$case: $expected"
        for collector in $names; do
            equal "$collector, $case: $(ending "$collector" "$case")" "$collector, $case: $expected"
        done
    done
}

# The three that are chosen here share no buffer code, and the others are made of their parts. PHP
# does not tell valgrind of its fibers' stacks, so a large step of the stack pointer must.
test_valgrind() {
    local collector
    export USE_ZEND_ALLOC=0
    launcher=(valgrind --quiet --error-exitcode=9 --max-stackframe=65536 --read-inline-info=no)
    for collector in ${COLLECTORS:-php70 php85-aged paced}; do
        passes "$collector" "${tiny[@]}" "$here/traps.php"
    done
}

# The heap has room for one large string. No call or jump, and so no safe point, comes between the
# report that finds the first one dead and the allocation of the second.
test_paced_collects_in_the_report_when_the_heap_is_full() {
    passes paced -d memory_limit=128M -r '
        class Cycle { public $self, $data; function __destruct() { $GLOBALS["word"] = "passed"; } }
        $word = "not yet collected";
        $pad = str_repeat("x", (126 << 20) - 100);
        $part = str_repeat("y", intdiv((128 << 20) - memory_get_usage(), 6));
        $kept = $copy = new stdClass(); $copy = null;
        $cycle = new Cycle(); $cycle->self = $cycle; $all = [$cycle]; $cycle = null;
        gc_collect_cycles();
        $copy = $kept; $cycle = $all[0]; $all = null;
        $cycle->data = "$part$part$part"; $cycle = null; $copy = null;
        $next = "$part$part$part";
        echo $word, "\n";'
}

# With zend.enable_gc=0 the engine starts protected, and keeps no roots until gc_enable().
test_collector_is_off_at_start() {
    local collector code='
        function garbage() { $node = new stdClass(); $node->self = $node; }
        garbage(); echo json_encode([gc_enabled(), gc_status()["roots"], gc_collect_cycles()]);
        gc_enable();
        garbage(); echo json_encode([gc_enabled(), gc_status()["roots"], gc_collect_cycles()]);'
    for collector in '' $(collectors '.traits.leaks_cycles | not'); do
        equal "$collector $(inside "$collector" -d zend.enable_gc=0 -r "$code")" \
            "$collector [false,0,0][true,1,1]"
    done
}

test_settings_take_effect() {
    local status='echo cyclebench_collector() ?? "stock", " ", gc_status()["threshold"];'
    local fruitless='for ($i = 0; $i < 101; $i++) { $all[] = $one = new stdClass(); }'
    equal "$(inside '' -d cyclebench.root_buffer=100 -r "$status")" 'stock 10001'
    equal "$(inside PHP82 -d cyclebench.root_buffer=100 -r "$status")" 'php82 101'
    equal "$(inside php82 -d cyclebench.root_buffer=90 -d 'cyclebench.set="threshold-step=70"' \
        -r "$fruitless $status")" 'php82 161'
}

# refused MESSAGE COLLECTOR ARGUMENT...: it says why, and the program runs on PHP's own collector.
refused() {
    exits 0 "$1" inside "${@:2}" -r '
        $node = new stdClass(); $node->self = $node; $node = null;
        echo cyclebench_collector() ?? "stock", " ", gc_collect_cycles();'
    equal "$(<stdout)" 'stock 1'
}

test_wrong_settings_change_nothing() {
    refused "cyclebench.collector is 'copying'; give one of: php52 " copying
    refused "cyclebench.root_buffer is '-1'; give a whole number" paced -d cyclebench.root_buffer=-1
    refused "cyclebench.slice is 'many'" paced -d cyclebench.slice=many
    refused "paced has no option 'speed'" paced -d 'cyclebench.set="speed=2"'
    refused "give growth a number from 0.01 to 100" paced -d 'cyclebench.set="growth=0"'
}

test_code_that_cannot_be_written_changes_nothing() {
    launcher=("$DENY_WRITABLE_CODE")
    refused 'keeps its own collector: its code cannot be made writable' paced
    exits 2 "paced cannot run inside '$PHP': its code cannot be made writable" \
        "$DENY_WRITABLE_CODE" "$CYCLEBENCH" run --inside "$PHP" -s paced -w ring
}

test_loading_late_changes_nothing() {
    exits 0 'it is already running' "$PHP" -n -d "extension_dir=${EXTENSION%/*}" \
        -d cyclebench.collector=paced -r 'dl("cyclebench"); echo cyclebench_collector() ?? "stock";'
    equal "$(<stdout)" stock
}

"$@"
