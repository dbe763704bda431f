#!/usr/bin/env bash
# `cyclebench run --php`, on the `php` in PATH. Usage: real.sh CASE
# shellcheck disable=SC2016 # the dollars are PHP's and jq's
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

test_quick_refuses_what_is_not_php() {
    exits 2 "cannot run './php'" "$CYCLEBENCH" run --php ./php
    exits 2 "'true' did not answer" "$CYCLEBENCH" run --php true
    printf '#!/bin/sh\nprintf "70033 0 7.0.33" >&3\n' >old-php
    chmod +x old-php
    exits 2 "is PHP 7.0.33; give 7.3 or later" "$CYCLEBENCH" run --php ./old-php
    exits 2 "--root-buffer cannot change a real PHP" "$CYCLEBENCH" run --php php --root-buffer 1k
}

test_quick_twin_beside_its_model() {
    measure -s php82 --php php -w ring -n 1000 -p length=25 --root-buffer 10k,1k
    figures '[.strategy, .root_buffer, .runs]' '[["php82",10000,2],["php82",1000,24],["real",10000,2]]'
    holds '.results[0].collected == .results[2].collected and .results[0].roots == .results[2].roots'
    holds '(.results[0].peak_bytes - .results[2].peak_bytes | fabs) < 16384'
    holds ".results[2] | .version == \"$(php -r 'echo PHP_VERSION;')\" and .job_max_seconds > 0
        and ([.live_bytes, .garbage_bytes, .leaked_bytes, .collector_bytes] | all(. == null))
        and .gc_seconds != 0 and .pause_max_seconds != 0"
}

test_rules_act_as_on_a_model() {
    local rule
    for rule in --collect-every=70 --collect-roots=150 --collect-growth=3M --request-jobs=300; do
        measure -s php82 --php php -w fat-cycle -n 1000 --gc off $rule
        holds '[.results[] | [.status, .policy_collections, .total_runs, .pause_count, .requests]] | unique | length == 1'
    done
}

test_any_php_runs() {
    mkdir app
    php_file app/library.php 'function numbers() { yield 1; }'
    php_file app/main.php 'require __DIR__ . "/library.php"; echo "NOISE"; fwrite(STDERR, "NOISE");
        $seen = 0;
        function job($n) {
            global $seen, $argv;
            if ($seen++ !== $n || getenv("XDEBUG_MODE") !== "off" || count($argv) !== 1) { exit(3); }
            try { throw new Exception(numbers()->current()); } catch (Exception $e) {}
        }'
    php_file once.php '$a = [];'
    measure --php php -w app/main.php,once.php
    lacks out.json NOISE
    figures '[.strategy, .status, .jobs, .jobs_done, .roots >= 0]' '[["real","ok",1000,1000,true],["real","ok",1,1,true]]'
    measure --php php -w app/main.php --duration 50ms
    holds '.results[0] | .status == "ok" and .wall_seconds >= 0.05 and .jobs > 0'
}

test_failures_become_rows() {
    php_file throws.php 'function job($n) { if ($n == 4) { throw new LogicException("no\nway"); } }'
    php_file broken.php 'function job($n) {'
    php_file quits.php 'function job($n) { if ($n == 2) { exit(9); } }'
    php_file deep.php 'function job($n) { job($n); }'
    php_file killed.php 'function job($n) { posix_kill(getmypid(), 9); }'
    measure --php php -w throws.php,broken.php,quits.php,deep.php,killed.php,fat-cycle --memory-limit 16M
    ended_with 1
    figures .status '["error","error","error","out-of-memory","crashed","out-of-memory"]'
    holds '.results[0] | .jobs_done == 4 and (.message | endswith("throws.php:2: uncaught LogicException: no way"))'
    holds '.results[2].message == "the script called exit(9)"'
    holds '.results[5] | .runs == 0 and .jobs_done > 700 and .jobs_done < 820'
    php_file stuck.php 'function job($n) { sleep(100); }'
    measure --php php -w stuck.php --timeout 200ms
    figures .status '["timeout"]'
}

test_the_php_parser_example() {
    measure --php php -w "$examples/php-parser.php" -n 20
    figures '[.status, .roots > 0]' '[["ok",true]]'
}

"$1"
