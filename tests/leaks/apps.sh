#!/usr/bin/env bash
# `cyclebench leaks` on the suite's apps, with the `php` in PATH. Usage: apps.sh CASE
# shellcheck disable=SC2016 # the dollars are PHP's and jq's
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

engine=(--php php)

doctrine() {
    leaks -w doctrine-no-clear -p orders=5 -n 16
    holds '.holders | length > 0 and all(.expression | startswith("$entityManager->unitOfWork->"))'
    holds 'any(.holders[]; (.path | endswith("identityMap['\''OrderLine'\''][]")) and .count_per_job == 25)'
    leaks -w doctrine -p orders=5 -n 16
    holds '.holders == [] and any(.cycles[]; .classes | index("SalesOrder"))'
}

no_holder() {
    leaks -w "$1" -n "$2"
    ended_with 0
    holds '.holders == [] and .growth_bytes_per_job == 0'
}

"$@"
