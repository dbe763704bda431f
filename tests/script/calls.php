<?php
// php calls.php CYCLEBENCH: for every option that a command's help lists, a list refuses a number
// that is written with commas, and any other option says so when a second value replaces the first.
require __DIR__ . '/support.php';

// Options that may be repeated, although the help shows one value.
const REPEATABLE = ['define', 'param', 'set', 'run php', 'run inside', 'workload'];

$checked = 0;

// Each call ends in an unknown option, so that nothing runs.
function expect_message(string $words, string ...$call): void
{
    $result = run($GLOBALS['argv'][1], ...$call, ...['--no-such-option']);
    if ($result['status'] !== 2 || !str_contains($result['errors'], $words)) {
        fail(implode(' ', $call) . ": expected '$words', got " . json_encode($result));
    }
    $GLOBALS['checked']++;
}

function two_values(string $argument): array
{
    if (preg_match('/^([a-z]+)\|([a-z]+)/', $argument, $choices)) {
        return [$choices[1], $choices[2]];
    }
    return ['STRATEGY' => ['php53', 'php82'], 'NAME' => ['php53', 'php82'], 'N%' => ['5%', '6%']][$argument]
        ?? ['1000', '999'];
}

function check_list(string $command, string $option, string $prefix): void
{
    foreach (['50,000', '1,048,576', '50, 000', '1k,20,000'] as $value) {
        expect_message("--$option: '$value' is not valid", $command, "--$option", $prefix . $value);
    }
    foreach (['12,500', '1,536k'] as $value) {
        expect_message("taking '$value' as a list", $command, "--$option", $prefix . $value);
    }
}

foreach (['list', 'run', 'exec', 'stress', 'tune', 'leaks', 'compare', 'report'] as $command) {
    preg_match_all('/^ +(?:-\w, )?--([\w-]+) (\S+)/m', run($argv[1], 'help', $command)['output'], $options, PREG_SET_ORDER);
    foreach ($options as [, $option, $argument]) {
        if (preg_match('/^(N|SIZE|NAME=V),\.\.\.$/', $argument)) {
            check_list($command, $option, str_contains($argument, '=') ? 'first=1,second=' : '');
        } elseif (!str_contains($argument, ',') && !array_intersect([$option, "$command $option"], REPEATABLE)) {
            [$first, $second] = two_values($argument);
            expect_message("--$option takes one value: using '$second', not '$first'", $command, "--$option", $first, "--$option", $second);
        }
    }
}
expect_message('cannot go to standard output', 'report', '-o', '-');
finish($checked);
