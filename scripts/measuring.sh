# shellcheck shell=bash
# What the measuring scripts share: their options, their sections and the list of twins.
# The script that sources it sets $known_sections, and may add to $option.

# shellcheck source=common.sh
source "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/common.sh"

declare -a known_sections sections=()
declare -A option=([output]='' [repeat]=5 [jobs]='' [php]=php)

# read_arguments ARGUMENT...: --NAME VALUE for each name in $option, and sections.
read_arguments() {
    local name
    while (($# > 0)); do
        case $1 in
        -h | --help) usage && exit ;;
        --?*=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" ;;
        -*)
            name=${1#--}
            [[ -n $name && -n ${option[$name]+known} ]] ||
                die 2 "unknown option '$1'; choose from$(printf ' --%s' "${!option[@]}")"
            [[ -n ${2-} ]] || die 2 "$1 needs a value"
            option[$name]=$2
            shift 2
            ;;
        *)
            [[ $1 != *' '* && " ${known_sections[*]} " == *" ${1,,} "* ]] ||
                die 2 "unknown section '$1'; choose from ${known_sections[*]}"
            sections+=("${1,,}")
            shift
            ;;
        esac
    done
    ((${#sections[@]} > 0)) || sections=("${known_sections[@]}")
    for name in repeat runs jobs; do
        [[ ${option[$name]-} =~ ^([1-9][0-9]{0,8})?$ ]] ||
            die 2 "--$name takes a whole number from 1, not '${option[$name]}'"
    done
}

is_chosen() { [[ " ${sections[*]} " == *" $1 "* ]]; }

# require_php OPTION VERSION: the binary that the option names is that release of PHP.
require_php() {
    local version
    version=$("${option[$1]}" -n -r 'echo PHP_VERSION;' 2>/dev/null) ||
        die 2 "--$1: cannot run '${option[$1]}' as PHP"
    [[ $version == "$2".* ]] ||
        say "Warning: '${option[$1]}' is PHP $version, but the model beside it is of $2; see --$1"
}

# prepare DEFAULT_FOLDER: sets $folder, $cyclebench and $jobs_option.
# shellcheck disable=SC2034 # the results
prepare() {
    folder=$(realpath -m -- "${option[output]:-$1}")
    { mkdir -p -- "$folder" && [[ -w $folder ]]; } 2>/dev/null || die 2 "cannot write to '$folder'"
    [[ -n ${CYCLEBENCH-} ]] || build_optimised cyclebench extension
    cyclebench=${CYCLEBENCH:-$root/build/cyclebench}
    jobs_option=(${option[jobs]:+--jobs "${option[jobs]}"})
}

# Prints "NAME JOBS" for each twin.
twins() {
    awk -F, -v jobs="${option[jobs]}" 'NR > 1 && !seen[$1]++ { print $1, jobs ? jobs : $3 }' \
        "$root/workloads/twins/real-engines.csv"
}
