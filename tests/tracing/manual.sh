#!/usr/bin/env bash
# manual.sh CYCLEBENCH PAGE: each `console` block of the page is what its command prints, on the
# page's one script.
set -euo pipefail
cyclebench=$1 page=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

sed -n '/^```php$/,/^```$/{/^```/!p}' "$page" >ring.php
awk '/^```$/ { file = "" } file { print > file } /^```console$/ { file = "session-" ++count }' "$page"
for session in session-*; do
    read -ra words <"$session"
    diff <(tail -n +2 "$session") <("$cyclebench" "${words[@]:2}" 2>&1)
done
