#!/usr/bin/env bash
# `cyclebench tune --inside`. No verdict here rests on a timing. Usage: inside.sh CASE
# shellcheck disable=SC2016 # the dollars are PHP's and jq's
# shellcheck source=../harness/php_common.sh
source "$(dirname "$0")/../harness/php_common.sh"

tune() { "$CYCLEBENCH" tune --inside "$php" --budget 10m -o out.json "$@" >advice.txt; }

# 500 cycles of 40 KB: too few roots for PHP to collect, and too many bytes for 8M.
fat_cycles='for ($i = 0; $i < 500; $i++) { $a = [str_repeat("x", 40000)]; $a[] = &$a; unset($a); }'

program() {
    php_file 'my tool.php' "$fat_cycles"' echo "$argv[1] ", ini_get("precision");'
    tune -s php82 --memory-limit 8M -d precision=7 -- 'my tool.php' "it's"
    holds '.verdict == "change" and .default.status == "out-of-memory" and .php == null'
    holds '.recommended | .host == "php" and .strategy == "php82" and .root_buffer <= 100'
    holds '.results | any(.gc == "off" and .assessment == "over-memory")'
    has advice.txt "$(jq -r .command_line out.json)"
    has advice.txt 'not yet for production'
    equal "$(sh -c "$(jq -r .command_line out.json)")" "it's 7"

    "$CYCLEBENCH" report out.json -o out >stdout
    has out/index.html 'cyclebench.collector=php82'
}

# One job overflows the limit, so no rule between jobs can help.
worker() {
    php_file worker.php "function job(\$n) { $fat_cycles }"
    tune -w worker.php -n 3 --memory-limit 8M
    holds '.verdict == "change" and .best_rule == null and .prediction == null'
    holds '.recommended.strategy != "real" and (.command_line | endswith(" YOUR-WORKER.php"))'
    holds '[.results[] | select(.root_buffer == 10000) | .strategy] | unique | length >= 3'
    exits 2 "takes one PHP" "$CYCLEBENCH" tune -w worker.php --inside "$php" --php "$php"
}

changed_output() {
    php_file runs.php 'for ($i = 0; $i < 12000; $i++) { $a = new stdClass; $a->a = $a; }
        echo gc_status()["runs"];'
    tune -s php82 --max-pause 1ns -- runs.php
    holds '.verdict == "change" and .recommended.gc == "off" and .recommended.checksum_differs'
    has advice.txt "Its checksum differs from the default's"

    php_file insists.php 'gc_enable(); require "runs.php";'
    tune -s php82 --max-pause 1ns -- insists.php
    holds '.results | any(.gc == "off" and .assessment == "failed")'
    holds '.recommended | .gc == "on" and .root_buffer > 12000'
}

"$1"
