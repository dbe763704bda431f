# shellcheck shell=bash
# What the test scripts share. A case runs in an empty folder, which is removed afterwards.
set -euo pipefail

tests=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

has() { grep -qF -- "$2" "$1" || fail "$1 lacks '$2': $(head -c 600 "$1")"; }
lacks() { [[ -f $1 && $(<"$1") != *"$2"* ]] || fail "$1 is missing or has '$2'"; }
equal() { [[ $1 == "$2" ]] || fail "expected '$2', got '$1'"; }

# exits STATUS MESSAGE COMMAND...: with that status, and that in the only line of standard error.
exits() {
    local status=0
    "${@:3}" >stdout 2>stderr || status=$?
    has stderr "$2"
    equal "status $status, $(wc -l <stderr) line" "status $1, 1 line"
}

# sample EXPRESSION: prints a results file; see sample.jq.
sample() { jq -n -L "$tests" "include \"sample\"; $1" "${@:2}"; }

# plots FOLDER NAME...: exactly these plots, each a well-formed SVG and a PNG.
plots() {
    local name
    equal "$(cd "$1" && echo *.svg)" "$(printf '%s.svg\n' "${@:2}" | sort | paste -sd' ')"
    for name in "${@:2}"; do
        xmllint --noout "$1/$name.svg"
        equal "$(file --brief --mime-type "$1/$name.png")" image/png
    done
}

# shows SVG TEXT...: each is the whole of some text in the picture.
shows() {
    local text
    sed -n '/<text/s/\s*<[^>]*>//gp' "$1" | sed 's/&lt;/</g; s/&amp;/\&/g' >texts
    for text in "${@:2}"; do
        grep -qxF -- "$text" texts || fail "$1 does not show '$text': $(sort -u texts | paste -sd'|')"
    done
}
