#!/usr/bin/env bash
# The command line of `cyclebench stress`: what repeats, what differs, and what is refused.
set -euo pipefail
cyclebench=$1

fail() {
    echo "$*" >&2
    exit 1
}

row() { "$cyclebench" stress -s php82 --ops 5k "$@" | tail -n 1; }

[[ $(row --seed 7) == php82*ok* ]] || fail "no row for php82"
[[ $(row --seed 7) == "$(row --seed 7)" ]] || fail "one seed gave two results"
[[ $(row --seed 7) != "$(row --seed 8)" ]] || fail "two seeds gave one result"
[[ $(row --root-buffer 1) != "$(row --root-buffer 10k)" ]] || fail "--root-buffer has no effect"

refuses() {
    local cause=$1 message status=0
    shift
    message=$("$cyclebench" stress "$@" 2>&1) || status=$?
    [[ $status == 2 && $message == *"$cause"* && $message != *$'\n'* ]] ||
        fail "stress $*: status $status, $message"
}

refuses php53 -s php4
refuses --ops --ops 0
refuses --root-buffer --root-buffer 0
refuses checking --fail-alloc --allocator pooled
refuses --shapes --size 10k
refuses --shapes --shapes --fail-alloc
refuses /no/such/folder -o /no/such/folder/case.php
refuses 'standard output' -o -
