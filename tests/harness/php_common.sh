# shellcheck shell=bash
# What the tests on a real PHP share. They use the `php` in PATH, or $PHP.
# shellcheck disable=SC2034 # the variables are for the scripts that source this
# shellcheck source=common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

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
