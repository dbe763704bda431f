#!/usr/bin/env bash
# `cyclebench tune`. No verdict here rests on a timing. Usage: tune.sh CASE
# shellcheck disable=SC2016 # the dollars are PHP's and jq's
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

# The workloads are small enough that the budget is never the limit.
tune() { "$CYCLEBENCH" tune --budget 10m -o out.json "$@" >advice.txt; }

test_quick_wrong_calls() {
    exits 2 "tune takes one workload" "$CYCLEBENCH" tune
    exits 2 "tune takes one workload" "$CYCLEBENCH" tune -w ring,daemon
    php_file once.php '$a = 1;'
    exits 2 "once.php has no function job" "$CYCLEBENCH" tune -w once.php
    php_file wrong.php 'function job($n) { intdiv(1, 5 - $n); }'
    exits 1 "cannot tune wrong.php: wrong.php:2: " "$CYCLEBENCH" tune -w wrong.php
}

test_quick_cures_a_fat_cycle_with_room_to_spare() {
    tune -w fat-cycle -n 300 --memory-limit 2M
    holds '.verdict == "change" and .default.status == "out-of-memory" and .limits.usable_bytes == 1572864'
    holds '.recommended | .policy_collections >= 3 and .peak_bytes <= 1572864 and .repeats >= 3'
    holds '.results | all(.gc == "on" or (.collect_every // .collect_roots // .collect_growth) != null)'
    holds '.results | any(.collect_every) and any(.collect_roots) and any(.collect_growth) and any(.root_buffer != 10000)'
    has advice.txt "25% of the memory limit was kept spare"
    has advice.txt DEFAULT
}

test_looks_past_the_jobs_asked_for() {
    tune -w fat-cycle -n 50 --memory-limit 4M
    holds '.verdict == "change" and .recommended.jobs > 50 and .recommended.policy_collections >= 3'
    has advice.txt "Runs were lengthened from 50"
}

test_a_script_that_cannot_run_longer() {
    php_file short.php 'function job($n) { intdiv(1, 60 - $n); $a = [str_repeat("x", 16000)]; $a[] = &$a; }'
    tune -w short.php -n 60 --memory-limit 4M
    holds '.verdict == "change" and .recommended.jobs == 60 and .default.assessment == "unbounded"'
}

test_quick_keeps_the_default() {
    tune -w acyclic -n 200 --memory-limit 128M
    holds '.verdict == "keep-default" and .recommended == .default and .php == null'
    holds '.best_root_buffer == null and .reachable_growth == {bytes_per_job: 0, limit_at_job: null}'
    has advice.txt "Keep the default"
}

test_reachable_growth() {
    local engine
    for engine in --strategy=php82 --php=php; do
        tune -w retention -n 3000 --memory-limit 8M $engine
        holds '.verdict == "reachable-growth" and .recommended == null and .default.status == "out-of-memory"'
        holds '.reachable_growth.limit_at_job | . > 2000 and . < 2150'
        has advice.txt "No GC setting will help"
    done
    tune -w retention -n 500 --memory-limit 8M
    holds '.verdict == "keep-default" and (.reachable_growth.limit_at_job | . > 2000 and . < 2150)'
}

test_nothing_fits() {
    tune -w retention -n 450 --memory-limit 2M # under the limit, but not by a quarter
    holds '.verdict == "infeasible" and .recommended == null and .nearest_miss.assessment == "over-memory"'
    has advice.txt "No choice meets these limits. The nearest miss is"
    tune -w fat-cycle -n 100 --memory-limit 1M --max-pause 1ns
    holds '.verdict == "infeasible" and .nearest_miss.assessment == "over-pause"'
    tune -w ring -n 50 -s php52 --memory-limit 64M
    holds '.verdict == "infeasible" and (.summary | contains("leaks"))'
}

test_a_rule_must_not_overflow_a_fixed_buffer() {
    php_file roots.php 'function job($n) {
        if ($n == 9) { exit; } // which keeps the runs short
        for ($i = 0; $i < 5000; $i++) { $a = new stdClass; $a->a = $a; }
    }'
    tune -w roots.php -n 9 -s php70 --memory-limit 64M
    holds '.results | any(.assessment == "unbounded" and .leaked_bytes > 0) and all(.collect_roots == null)'
    holds '.best_rule.leaked_bytes == 0 and .recommended.leaked_bytes == 0'
}

test_the_printed_snippet_works_on_real_php() {
    tune -w "$examples/worker.php" --php php -n 300 --memory-limit 8M
    holds '.verdict == "change" and .recommended.strategy == "real" and .default.status == "out-of-memory"'
    holds '.prediction | .default.status == "out-of-memory" and (.recommended.strategy | startswith("php"))'
    sed -n '/^gc_enable/,/^}/p' advice.txt >snippet.txt
    equal "$(cat snippet.txt)" "$(jq -r .php out.json)"
    php_file worker.php "$(cat snippet.txt)"'
        require $argv[1];
        for ($n = 0; $n < $argv[2]; $n++) { job($n); gc_after_job(); }
        echo gc_status()["runs"];'
    local jobs runs
    jobs=$(jq '.recommended.jobs * 10' out.json)
    runs=$(php -n -d memory_limit=8M worker.php "$examples/worker.php" "$jobs")
    holds "$runs >= 9 * .recommended.runs and $runs <= 11 * (.recommended.runs + 1)"
}

test_needs_no_model() {
    php_file any.php 'function job($n) { $e = new ArrayObject([str_repeat("x", 60000)]); $e[] = $e; }'
    tune -w any.php --php php -n 200 --memory-limit 4M
    holds '.verdict == "change" and .prediction == null and .best_root_buffer == null'
    has advice.txt "No model runs this script"
    exits 2 "any.php:2: " "$CYCLEBENCH" tune -w any.php --php php -s php82
}

"$1"
