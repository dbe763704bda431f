<?php
// php conformance.php CYCLEBENCH FILE...: every recording in the files matches exactly.
// An engine's recording also binds the counting strategies that have its values and their own
// schedule, unless the script shows when runs start, what is buffered, or the order of a run's work.
require __DIR__ . '/support.php';

function output_of(string $strategy, string $file, string ...$options): string
{
    return implode(execute($strategy, $file, ...$options));
}

function shows_schedule(string $engine, string $file, string $expected): bool
{
    $text = file_get_contents($file);
    return str_contains($text, 'gc_status(') || (str_contains($text, '__destruct') && str_contains($text, 'gc_collect_cycles('))
        || output_of($engine, $file, '--root-buffer', '503') !== $expected;
}

$checked = 0;
$own_schedules = strategies_with(has_own_schedule: true, is_uncounted: false);
foreach (array_slice($argv, 2) as $file) {
    preg_match_all('~^/\* expect (.*?)\n(.*?)\*/~ms', file_get_contents($file), $recordings, PREG_SET_ORDER);
    if (!$recordings) {
        fail("$file has no recording");
    }
    foreach ($recordings as [, $names, $output]) {
        $expected = "{$output}0";
        $named = explode(' ', $names);
        $others = array_filter($own_schedules, fn ($other) => in_array(engine_of($other), $named));
        if ($others && shows_schedule(engine_of(reset($others)), $file, $expected)) {
            $others = [];
        }
        foreach (array_unique([...$named, ...$others]) as $strategy) {
            check_same("$file on $strategy", $expected, output_of($strategy, $file));
            $checked++;
        }
    }
}
finish($checked);
