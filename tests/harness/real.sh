#!/usr/bin/env bash
# The commands that run a real PHP: the `php` in PATH, or $PHP. Usage: real.sh CASE
# shellcheck disable=SC2016 # the dollars are PHP's and jq's
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

php=${PHP:-php}
version=$("$php" -r 'echo PHP_VERSION_ID;')

without_extension() { CYCLEBENCH_EXTENSIONS=$scratch "$@"; }

# both_ways COMMAND...: with the extension, if this PHP can have one, and without it.
both_ways() {
    "$@"
    without_extension "$@"
}

# shell_file FILE COMMANDS: an executable shell script.
shell_file() { printf '#!/bin/sh\n%s\n' "$2" >"$1" && chmod +x "$1"; }

test_quick_refuses_what_is_not_php() {
    exits 2 "cannot run './php'" "$CYCLEBENCH" run --php ./php
    exits 2 "'true' did not answer" "$CYCLEBENCH" run --php true
    shell_file old-php 'printf "70033 0 7.0.33" >&3'
    exits 2 "is PHP 7.0.33; give 7.3 or later" "$CYCLEBENCH" run --php ./old-php
    exits 2 "--root-buffer cannot change a real PHP" "$CYCLEBENCH" run --php "$php" --root-buffer 1k
}

test_quick_twin_beside_its_model() {
    measure -s php82 --php "$php" -w ring -n 1000 -p length=25 --root-buffer 10k,1k
    figures '[.strategy, .root_buffer, .runs]' '[["php82",10000,2],["php82",1000,24],["real",10000,2]]'
    holds '.results[0].collected == .results[2].collected and .results[0].roots == .results[2].roots'
    holds '(.results[0].peak_bytes - .results[2].peak_bytes | fabs) < 16384'
    holds ".results[2] | .version == \"$("$php" -r 'echo PHP_VERSION;')\" and .job_max_seconds > 0
        and ([.live_bytes, .garbage_bytes, .leaked_bytes] | all(. == null))
        and .gc_seconds != 0 and .pause_max_seconds != 0"
}

test_rules_act_as_on_a_model() {
    local rule
    for rule in --collect-every=70 --collect-roots=150 --collect-growth=3M --request-jobs=300; do
        measure -s php82 --php "$php" -w fat-cycle -n 1000 --gc off $rule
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
    measure --php "$php" -w app/main.php,once.php
    lacks out.json NOISE
    figures '[.strategy, .status, .jobs, .jobs_done, .roots >= 0]' '[["real","ok",1000,1000,true],["real","ok",1,1,true]]'
    measure --php "$php" -w app/main.php --duration 50ms
    holds '.results[0] | .status == "ok" and .wall_seconds >= 0.05 and .jobs > 0'
}

test_failures_become_rows() {
    php_file throws.php 'function job($n) { if ($n == 4) { throw new LogicException("no\nway"); } }'
    php_file broken.php 'function job($n) {'
    php_file quits.php 'function job($n) { if ($n == 2) { exit(9); } }'
    php_file deep.php 'function job($n) { job($n); }'
    php_file killed.php 'function job($n) { posix_kill(getmypid(), 9); }'
    measure --php "$php" -w throws.php,broken.php,quits.php,deep.php,killed.php,fat-cycle --memory-limit 16M
    ended_with 1
    figures .status '["error","error","error","out-of-memory","crashed","out-of-memory"]'
    holds '.results[0] | .jobs_done == 4 and (.message | endswith("throws.php:2: uncaught LogicException: no way"))'
    holds '.results[2].message == "the script called exit(9)"'
    holds '.results[5] | .runs == 0 and .jobs_done > 700 and .jobs_done < 820'
    php_file stuck.php 'function job($n) { sleep(100); }'
    measure --php "$php" -w stuck.php --timeout 200ms
    figures .status '["timeout"]'
}

test_a_forked_child_is_not_the_measurement() {
    "$php" -r 'exit((int) !function_exists("pcntl_fork"));' || return 0
    php_file forks.php 'function job($n) {
        if (!($child = pcntl_fork())) { if ($n % 2) { throw new Exception(); } exit($n); }
        pcntl_waitpid($child, $status);
    }'
    check() {
        measure --php "$php" -w forks.php -n 6
        figures '[.status, .jobs_done, .message, .requests]' '[["ok",6,null,1]]'
    }
    both_ways check
}

test_an_exit_is_reported_at_its_job() {
    php_file dies.php 'function job($n) { echo "job $n\n"; if ($n == 5) { die("cannot connect\n"); } }'
    php_file fails.php 'function job($n) { if ($n == 5) { exit(3); } }'
    measure --php "$php" -w dies.php
    figures .message '["the script called exit in job 5, after printing: cannot connect"]'
    trap '' CHLD
    measure --php "$php" -s php82 -w fails.php
    figures '[.status, .jobs_done, .message]' '[["error",5,"the script called exit(3)"],["error",5,"the script called exit(3)"]]'
}

test_rules_collect_under_enable_gc_0() {
    printf 'zend.enable_gc=0\n' >php.ini
    check() {
        PHPRC=$scratch measure --php "$php" -w fat-cycle -n 100 --gc off --collect-every 50
        figures '[.runs, .collected >= 100]' '[[2,true]]'
    }
    both_ways check
}

test_the_peak_survives_a_reset() {
    ((version >= 80200)) || return 0
    php_file resets.php 'function job($n) { str_repeat("x", $n == 3 ? 9000000 : 9); memory_reset_peak_usage(); }'
    check() {
        measure --php "$php" -w resets.php -n 9
        holds '.results[0] | .peak_bytes > 9000000 and .peak_bytes < 9050000 and .peak_real_bytes > 9000000'
    }
    both_ways check
}

test_errors_keep_their_text_and_place() {
    printf '#!/usr/bin/env php\n<?php\ndeclare(strict_types=1);\nfunction job($n) { strlen($n); }\n' >shebang.php
    printf '\xef\xbb\xbf<?php\r\nnamespace App;\r\nfunction job($n) { nothing(); }\r\n' >marked.php
    php_file recoverable.php 'function job($n) { return "a" . new stdClass; }'
    php_file longer.php 'function job($n) { throw new Error(str_repeat("é", 900)); }'
    php_file longest.php 'function job($n) { throw new Error(str_repeat("é", 900)); }'
    measure --php "$php" -w shebang.php,marked.php,recoverable.php,longer.php,longest.php
    holds '.results[0].message | contains("/shebang.php:4: uncaught TypeError")'
    holds '.results[1].message | contains("/marked.php:3: uncaught Error")'
    holds '.results[2].message | test("recoverable.php:2: .*could not be converted to string")'
    holds '[.results[3,4].message | test("Error: é+(\\.\\.\\.|…)?$")] == [true, true]'
}

test_nothing_outlives_a_killed_parent() {
    shell_file wrapper "'$php' \"\$@\"; true"
    php_file stays.php 'function job($n) { $out = fopen("alive", "w"); fwrite($out, "started\n"); sleep(60); fwrite($out, "stayed\n"); }'
    mkfifo alive
    "$CYCLEBENCH" run --php ./wrapper -w stays.php &
    exec 4<alive
    read -r -u 4
    kill -KILL $!
    equal "$(timeout 20 cat <&4; echo $?)" 0
}

test_a_file_size_limit_leaves_no_draft() {
    echo old >kept.json
    exits 1 "File too large" bash -c 'ulimit -f 1; "$@" >/dev/null' - "$CYCLEBENCH" run --php "$php" -w daemon -p services=9 -n 9 --repeat 1 -o kept.json
    equal "$(echo kept*) $(<kept.json)" "kept.json old"
}

test_the_php_parser_example() {
    measure --php "$php" -w "$examples/php-parser.php" -n 20
    figures '[.status, .roots > 0]' '[["ok",true]]'
}

"$1"
