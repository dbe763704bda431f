<?php
// php conformance.php CYCLEBENCH FILE...: every recording in the files matches exactly.
require __DIR__ . '/support.php';

$checked = 0;
foreach (array_slice($argv, 2) as $file) {
    preg_match_all('~^/\* expect (.*?)\n(.*?)\*/~ms', file_get_contents($file), $recordings, PREG_SET_ORDER);
    if (!$recordings) {
        fail("$file has no recording");
    }
    // Where no collection starts by itself and no root is shown, `paced` must act as 8.5 does.
    $binds_paced = preg_match('/^(value|cycle|closure|random)-/', basename($file));
    foreach ($recordings as [, $names, $expected]) {
        foreach (explode(' ', $binds_paced ? str_replace('php85', 'php85 paced', $names) : $names) as $strategy) {
            $result = execute($strategy, $file);
            check_same("$file on $strategy", "{$expected}0", $result['output'] . $result['errors'] . $result['status']);
            $checked++;
        }
    }
}
finish($checked);
