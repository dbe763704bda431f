<?php
// php differential.php CYCLEBENCH PHP STRATEGY FAMILY FIRST_SEED COUNT
// Generates seeded scripts of a family in generators/, and holds the strategy against the binary.
// With a COUNT of 0 it prints the script of FIRST_SEED instead.
require __DIR__ . '/support.php';

[, , $php, $strategy, $family, $first, $count] = $argv;

require __DIR__ . '/generators/grammar.php';
require __DIR__ . "/generators/$family.php";

if ($count == 0) {
    mt_srand((int) $first);
    exit(generate());
}
require_version($php, $strategy);
for ($seed = (int) $first; $seed < $first + $count; $seed++) {
    mt_srand($seed);
    check_against_php("$family seed $seed", $php, $strategy, write_script(generate()));
}
finish((int) $count);
