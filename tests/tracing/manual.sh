#!/usr/bin/env bash
# manual.sh CYCLEBENCH PAGE: each `console` block of the page is what its command prints, on the
# page's first script.
set -euo pipefail
cyclebench=$1 page=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# shellcheck disable=SC2016 # the backquotes are Markdown
sed -n '/^```php$/,/^```$/{/^```$/q;/^```/!p}' "$page" >ring.php
awk '/^```$/ { file = "" } file { print > file } /^```console$/ { file = "example-" ++count }' "$page"
for example in example-*; do
    read -ra words <"$example"
    diff <(tail -n +2 "$example") <("$cyclebench" "${words[@]:2}" 2>&1)
done
