<?php
// php chunks.php CYCLEBENCH PHP STRATEGY PERCENT FILE...
// After PERCENT of a file's jobs, memory_get_usage(true) and its peak are within 10% or two chunks
// of the binary's. A file's first comment ends with its number of jobs, or else it has 1,000.
require __DIR__ . '/support.php';

[, , $php, $strategy, $percent] = $argv;
require_version($php, $strategy);
$files = array_slice($argv, 5);
foreach ($files as $file) {
    $text = file_get_contents($file);
    $all_jobs = preg_match('/([\d,]+) jobs\.$/m', $text, $match) ? (int) str_replace(',', '', $match[1]) : 1000;
    $jobs = intdiv($all_jobs * (int) $percent, 100);
    $script = write_script("$text
        for (\$job_number = 0; \$job_number < $jobs; \$job_number++) { job(\$job_number); }
        echo memory_get_usage(true), ' ', memory_get_peak_usage(true);");
    $real = run($php, '-n', '-d', 'memory_limit=2G', $script)['output'];
    $model = execute($strategy, $script)['output'];
    if (!preg_match('/^(\d+) (\d+) (\d+) (\d+)$/', "$real $model", $bytes)) {
        fail("$file printed '$real' and '$model'");
        continue;
    }
    foreach (['usage' => 1, 'peak' => 2] as $figure => $i) {
        $line = sprintf('%-28s %-5s %6.1f MiB, real %6.1f', basename($file), $figure, $bytes[$i + 2] / 2 ** 20, $bytes[$i] / 2 ** 20);
        if (abs($bytes[$i + 2] - $bytes[$i]) > max($bytes[$i] / 10, 4 << 20)) {
            fail($line);
        } else {
            echo "$line\n";
        }
    }
}
finish(count($files));
